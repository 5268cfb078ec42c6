#include <map>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "model/model_images.hpp"
#include "model/ply/parser.hpp"
#include "model/polygon.hpp"
#include "model/texture_use.hpp"

namespace ibl {
namespace {

/// By the number of their texture.
using PlyMeshes = std::map<std::uint32_t, Mesh>;

/// Calls `visit(face, first corner)` for each face.
template <class Visit>
void each_ply_face(const PlyContent& ply, Visit visit) {
    for (std::size_t face = 0, first = 0; face < ply.face_sizes.size(); first += ply.face_sizes[face++])
        visit(face, first);
}

/// For faces that add nothing to their vertices.
PlyMeshes ply_mesh_as_stored(PlyContent& ply, const std::string& file) {
    PlyMeshes meshes;
    Mesh& mesh = meshes[0] = std::move(ply.vertices);
    mesh.triangles.reserve(ply.face_sizes.size());
    each_ply_face(ply, [&](std::size_t face, std::size_t first) {
        add_polygon(mesh, std::span(ply.corners).subspan(first, ply.face_sizes[face]), file);
    });
    return meshes;
}

/// A vertex is copied where its faces differ in texture, texture coordinates or colour.
PlyMeshes ply_meshes_with_seams(const PlyContent& ply, const std::string& file) {
    struct Copy {
        const Mesh* mesh = nullptr;
        std::uint32_t index = 0;
    };
    const Mesh& stored = ply.vertices;
    std::vector<Copy> latest(stored.positions.size());
    const auto vertex_for = [&](Mesh& mesh, std::size_t face, std::size_t corner) {
        const std::uint32_t vertex = ply.corners[corner];
        Copy& copy = latest[vertex];
        if (copy.mesh == &mesh && (ply.corner_uvs.empty() || mesh.uv_sets[0][copy.index] == ply.corner_uvs[corner]) &&
            (ply.face_colors.empty() || mesh.colors[copy.index] == ply.face_colors[face])) {
            return copy.index;
        }
        copy = {&mesh, static_cast<std::uint32_t>(mesh.positions.size())};
        mesh.positions.push_back(stored.positions[vertex]);
        if (!stored.normals.empty()) mesh.normals.push_back(stored.normals[vertex]);
        if (!ply.corner_uvs.empty() || !stored.uv_sets[0].empty())
            mesh.uv_sets[0].push_back(ply.corner_uvs.empty() ? stored.uv_sets[0][vertex] : ply.corner_uvs[corner]);
        if (!ply.face_colors.empty() || !stored.colors.empty())
            mesh.colors.push_back(ply.face_colors.empty() ? stored.colors[vertex] : ply.face_colors[face]);
        return copy.index;
    };
    PlyMeshes meshes;
    std::vector<std::uint32_t> outline;
    each_ply_face(ply, [&](std::size_t face, std::size_t first) {
        Mesh& mesh = meshes[ply.face_textures.empty() ? 0 : ply.face_textures[face]];
        outline.clear();
        for (std::size_t i = 0; i < ply.face_sizes[face]; ++i) outline.push_back(vertex_for(mesh, face, first + i));
        add_polygon(mesh, outline, file);
    });
    return meshes;
}

/// Null if it is missing.
std::shared_ptr<const TextureImage> ply_image(std::string name, const std::filesystem::path& file,
                                              CompanionFiles& files, ModelImages& images, const WarningSink& warn) {
    constexpr std::string_view own_name = "<this>";  // MeshLab's
    if (const std::size_t at = name.find(own_name); at != std::string::npos)
        name.replace(at, own_name.size(), to_utf8(file.stem()));
    const Companion& found = files.find(file.parent_path(), name, CompanionKind::image);
    if (found) return images.image(found);
    const std::string fault = fmt::format("{}: its texture {} {}", to_utf8(file), in_quotes(name), found.why_missing());
    if (found.is_refused) throw InputError(fault);
    if (images.is_decoding()) warn(fault + ", and is left out");
    return nullptr;
}

/// A scan's colours repeat its texture, so their product would be too dark.
Material ply_material(const Mesh& mesh, const std::shared_ptr<const TextureImage>& image, Model& model) {
    if (!image) return plain_material(!mesh.colors.empty());
    const Texture stored{.image = image, .srgb = !image->holds_floats()};
    return Material().set("color", 1).set_texture("color", used_as("color", stored, ProfileUse::followed, model));
}

}  // namespace

Model read_ply(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options) {
    const std::string name = to_utf8(file);
    PlyContent ply = parse_ply(utf16_as_utf8(read_model_file(file, options), name), name);
    const bool has_seams = !ply.corner_uvs.empty() || !ply.face_colors.empty() || !ply.face_textures.empty();
    PlyMeshes meshes = has_seams ? ply_meshes_with_seams(ply, name) : ply_mesh_as_stored(ply, name);
    Model model;
    CompanionFiles files(file, options);
    ModelImages images(model, files, warn);
    const auto image_of = [&](std::uint32_t texture, const Mesh& mesh) {
        const bool is_textured = texture < ply.texture_files.size() && !mesh.uv_sets[0].empty();
        return is_textured ? ply_image(ply.texture_files[texture], file, files, images, warn) : nullptr;
    };
    for (const auto& [texture, mesh] : meshes) image_of(texture, mesh);
    images.start_decoding();
    for (auto& [texture, mesh] : meshes) {
        const auto index = static_cast<std::uint32_t>(model.meshes.size());
        model.materials.push_back({"", ply_material(mesh, image_of(texture, mesh), model)});
        model.meshes.push_back(std::move(mesh));
        model.parts.push_back({index, index, glm::translate(glm::dmat4(1), ply.origin)});
    }
    files.record_in(model);
    return model;
}

}  // namespace ibl
