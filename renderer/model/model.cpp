#include "model/model.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "core/file_memory.hpp"
#include "core/files.hpp"
#include "core/foreign_formats.hpp"
#include "core/limits.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "model/archive.hpp"
#include "model/formats.hpp"

namespace ibl {
namespace {

Model with_material_names(Model model) {
    for (const Model::NamedMaterial& material : model.materials) {
        if (!material.name.empty()) model.names.materials.push_back(material.name);
    }
    return model;
}

Model read_archive(const std::filesystem::path& file, const WarningSink& warn, ModelOptions options);

Model read_by_extension(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options) {
    if (!options.archive && readable_size(file) == 0)
        throw InputError(fmt::format("{}: the file is empty", to_utf8(file)));
    refuse_foreign_format(file);
    const std::optional<ModelFormat> format = model_format_of(file);
    if (!format)
        throw InputError(fmt::format("{}: a model must be a {} file", to_utf8(file), alternatives(model_extensions)));
    if (format == ModelFormat::gltf || format == ModelFormat::glb) return read_gltf(file, warn, options);
    if (format == ModelFormat::obj) return with_material_names(read_obj(file, warn, options));
    if (format == ModelFormat::ply) return read_ply(file, warn, options);
    return format == ModelFormat::zip ? read_archive(file, warn, options) : read_with_assimp(file, warn, options);
}

Model read_archive(const std::filesystem::path& file, const WarningSink& warn, ModelOptions options) {
    const auto archive = std::make_shared<Archive>(file, read_file(file));
    options.archive = archive;
    return read_by_extension(archive->find_model(), warn, options);
}

void check_geometry(const Mesh& mesh, const std::string& place) {
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const glm::vec3 p = mesh.positions[vertex];
        if (glm::all(glm::lessThanEqual(glm::abs(p), glm::vec3(limits::largest_length)))) continue;
        throw InputError(fmt::format("{}: vertex {} has the position ({}, {}, {}), which is non-finite or beyond {:g}",
                                     place, vertex, p.x, p.y, p.z, limits::largest_length));
    }
    for (std::size_t vertex = 0; vertex < mesh.colors.size(); ++vertex) {
        if (glm::any(glm::isnan(mesh.colors[vertex])) || glm::any(glm::isinf(mesh.colors[vertex])))
            throw InputError(fmt::format("{}: vertex {} has a colour that is not a finite number", place, vertex));
    }
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const glm::uvec3 corners = mesh.triangles[triangle];
        const unsigned highest = std::max({corners.x, corners.y, corners.z});
        if (highest < mesh.positions.size()) continue;
        throw InputError(fmt::format("{}: triangle {} has the index {}, which is out of range: there are {} vertices",
                                     place, triangle, highest, mesh.positions.size()));
    }
}

void drop_degenerate_triangles(Mesh& mesh) {
    std::vector<bool>& continues = mesh.continues_polygon;
    std::size_t kept = 0;
    bool has_begun = false;  // the present polygon has kept a triangle
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const glm::uvec3 corners = mesh.triangles[i];
        const glm::dvec3 first = mesh.positions[corners.x];
        has_begun = has_begun && i < continues.size() && continues[i];
        if (glm::cross(glm::dvec3(mesh.positions[corners.y]) - first, glm::dvec3(mesh.positions[corners.z]) - first) ==
            glm::dvec3(0))
            continue;
        if (kept < continues.size()) continues[kept] = has_begun;
        mesh.triangles[kept++] = corners;
        has_begun = true;
    }
    mesh.triangles.resize(kept);
}

/// Exporters leave NaN in the normals and tangents of degenerate faces. Where these are 0, the face's own serve.
void tame_attributes(Mesh& mesh) {
    const auto zero_non_finite = [](auto& values) {
        for (auto& value : values) {
            if (glm::any(glm::isnan(value)) || glm::any(glm::isinf(value))) value = std::decay_t<decltype(value)>(0);
        }
    };
    zero_non_finite(mesh.normals);
    zero_non_finite(mesh.tangents);
    for (auto& set : mesh.uv_sets) zero_non_finite(set);
    for (glm::vec4& color : mesh.colors) color = glm::clamp(color, 0.0F, 1.0F);
}

/// A rig of lights or cameras is of use in a scene, and a file may switch off all that it has.
bool may_show_nothing(const Model& model) {
    return !model.names.lights.empty() || !model.cameras.empty() ||
           std::ranges::count(model.names.extensions, "KHR_node_visibility") > 0;
}

}  // namespace

std::string read_model_file(const std::filesystem::path& file, const ModelOptions& options) {
    return options.archive ? options.archive->read(file) : read_file(file);
}

Model checked_model(Model model, const std::string& name) {
    for (std::size_t index = 0; index < model.meshes.size(); ++index) {
        Mesh& mesh = model.meshes[index];
        check_geometry(mesh, model.meshes.size() == 1 ? name : fmt::format("{}: mesh {}", name, index));
        drop_degenerate_triangles(mesh);
        tame_attributes(mesh);
    }
    std::erase_if(model.parts, [&](const Model::Part& part) { return model.mesh(part.mesh).triangles.empty(); });
    if (model.parts.empty() && model.clips.empty() && !may_show_nothing(model))
        throw InputError(fmt::format("{}: the model has no triangles", name));
    return model;
}

std::shared_ptr<const Model> load_model(const std::filesystem::path& file, const WarningSink& warn,
                                        const ModelOptions& options) try {
    static FileMemory<Model> memory;
    const auto read = [&](const WarningSink& sink, std::vector<FileLookup>& lookups) {
        auto model =
            std::make_shared<const Model>(checked_model(read_by_extension(file, sink, options), to_utf8(file)));
        lookups = model->lookups;
        return model;
    };
    // What one caller has allowed must not reach another.
    std::string form = fmt::format("{}:{}", options.variant.size(), options.variant);
    for (const std::filesystem::path& folder : options.allowed_folders) form += '\0' + to_utf8(resolved(folder));
    return memory.load(file, warn, read, form);
} catch (const std::bad_alloc&) {
    throw InputError(fmt::format("{}: {}", to_utf8(file), not_enough_memory("this model")));
}

}  // namespace ibl
