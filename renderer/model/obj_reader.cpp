#include <algorithm>
#include <istream>
#include <limits>

#include <tiny_obj_loader.h>
#include <glm/geometric.hpp>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "model/obj_materials.hpp"
#include "model/polygon.hpp"

namespace ibl {
namespace {

/// The file's lists. A corner indexes each on its own, with -1 for none.
struct ObjGeometry {
    ObjSurvey survey;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec3> colors;
    std::vector<float> uvs;
    std::vector<tinyobj::index_t> corners;
    std::vector<unsigned> smoothing_groups;  ///< of each face; 0 is flat

    template <class Visit>
    void each_face(Visit visit) {
        for (std::size_t face = 0, first = 0; face < survey.faces.size(); first += survey.faces[face++].corners) {
            visit(face, std::span(corners).subspan(first, survey.faces[face].corners));
        }
    }
};

/// Remembers a number for each way in which a position is used.
class PositionUses {
public:
    explicit PositionUses(std::size_t positions) : latest_(positions, none) {}

    /// The number that `key` has at the position, which becomes `fresh` if it has none.
    std::uint32_t number(int position, const glm::ivec3& key, std::size_t fresh) {
        std::uint32_t& latest = latest_[static_cast<std::size_t>(position)];
        std::uint32_t use = latest;
        for (int tries = 0; use != none && tries < memory; ++tries, use = uses_[use].earlier) {
            if (uses_[use].key == key) return uses_[use].number;
        }
        uses_.push_back({key, static_cast<std::uint32_t>(fresh), latest});
        latest = static_cast<std::uint32_t>(uses_.size() - 1);
        return uses_.back().number;
    }

private:
    struct Use {
        glm::ivec3 key;
        std::uint32_t number;
        std::uint32_t earlier;
    };
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    static constexpr int memory = 32;  ///< keeps the tip of a cone from taking quadratic time

    std::vector<std::uint32_t> latest_;
    std::vector<Use> uses_;
};

std::vector<glm::vec3> obj_triples(const std::vector<float>& numbers) {
    std::vector<glm::vec3> triples(numbers.size() / 3);
    for (std::size_t i = 0; i < triples.size(); ++i)
        triples[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
    return triples;
}

/// They are sRGB, from 0 to 1 or, from some scanners, to 255.
std::vector<glm::vec3> obj_colors(std::vector<float> numbers) {
    const float full = std::ranges::max(numbers) >= 2 ? 255 : 1;
    for (float& number : numbers) number = srgb_to_linear(std::clamp(number / full, 0.0F, 1.0F));
    return obj_triples(numbers);
}

ObjGeometry parse_obj(std::string text, const std::string& file) {
    ObjGeometry obj{.survey = screen_obj(text, file)};
    struct InPlace : std::streambuf {
        explicit InPlace(std::string& bytes) { setg(bytes.data(), bytes.data(), bytes.data() + bytes.size()); }
    } buffer(text);
    std::istream stream(&buffer);
    tinyobj::attrib_t lists;
    std::vector<tinyobj::shape_t> shapes;  // one, since the groups are blanked
    std::vector<tinyobj::material_t> no_materials;
    std::string remarks;
    // The library would split a quad along its shorter diagonal, even where that lies outside.
    constexpr bool triangulate = false;
    if (!tinyobj::LoadObj(&lists, &shapes, &no_materials, &remarks, &remarks, &stream, nullptr, triangulate) ||
        shapes.size() != 1 || shapes[0].mesh.smoothing_group_ids.size() != obj.survey.faces.size()) {
        throw InputError(file + ": its faces cannot be read: " + remarks);
    }
    obj.positions = obj_triples(lists.vertices);
    obj.normals = obj_triples(lists.normals);
    if (obj.survey.has_colors) obj.colors = obj_colors(std::move(lists.colors));
    obj.uvs = std::move(lists.texcoords);
    obj.corners = std::move(shapes[0].mesh.indices);
    obj.smoothing_groups = std::move(shapes[0].mesh.smoothing_group_ids);
    return obj;
}

glm::vec3 unit_or_zero(const glm::dvec3& vector) { return vector == glm::dvec3(0) ? vector : glm::normalize(vector); }

/// Which attributes the faces of one material need.
struct ObjNeeds {
    bool normals = false;
    bool uvs = false;
};

std::vector<ObjNeeds> obj_needs(ObjGeometry& obj) {
    std::vector<ObjNeeds> needs(obj.survey.materials.size());
    obj.each_face([&](std::size_t face, std::span<tinyobj::index_t> corners) {
        ObjNeeds& need = needs[obj.survey.faces[face].material];
        for (const tinyobj::index_t& corner : corners) {
            need.normals |= corner.normal_index >= 0 || obj.smoothing_groups[face] != 0;
            need.uvs |= corner.texcoord_index >= 0;
        }
    });
    return needs;
}

/// The faces of a smoothing group share a normal at each position, and each weighs as much as its angle there
/// (Thürmer and Wüthrich, 1998). A flat face among smooth ones gets its own.
void add_missing_normals(ObjGeometry& obj, const std::vector<ObjNeeds>& needs) {
    const auto lacks_normal = [](const tinyobj::index_t& corner) { return corner.normal_index < 0; };
    PositionUses shared(obj.positions.size());
    std::vector<std::uint32_t> outline;
    obj.each_face([&](std::size_t face, std::span<tinyobj::index_t> corners) {
        if (!needs[obj.survey.faces[face].material].normals || std::ranges::none_of(corners, lacks_normal)) return;
        outline.clear();
        for (const tinyobj::index_t& corner : corners)
            outline.push_back(static_cast<std::uint32_t>(corner.vertex_index));
        const glm::vec3 normal = unit_or_zero(polygon_normal(outline, obj.positions));
        const auto group = static_cast<int>(obj.smoothing_groups[face]);
        const glm::ivec3 key(group, group == 0 ? static_cast<int>(face) : 0, 0);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            if (!lacks_normal(corners[i])) continue;
            const auto edge = [&](std::size_t step) {
                return unit_or_zero(obj.positions[outline[(i + step) % outline.size()]] - obj.positions[outline[i]]);
            };
            const float angle = std::acos(std::clamp(glm::dot(edge(1), edge(outline.size() - 1)), -1.0F, 1.0F));
            const std::uint32_t index = shared.number(corners[i].vertex_index, key, obj.normals.size());
            if (index == obj.normals.size()) obj.normals.emplace_back(0);
            obj.normals[index] += std::max(angle, 1e-6F) * normal;
            corners[i].normal_index = static_cast<int>(index);
        }
    });
}

void add_obj_vertex(Mesh& mesh, const ObjGeometry& obj, const tinyobj::index_t& corner, const ObjNeeds& need) {
    const auto position = static_cast<std::size_t>(corner.vertex_index);
    mesh.positions.push_back(obj.positions[position]);
    if (!obj.colors.empty()) mesh.colors.emplace_back(obj.colors[position], 1);
    if (need.normals) mesh.normals.push_back(unit_or_zero(obj.normals[static_cast<std::size_t>(corner.normal_index)]));
    if (!need.uvs) return;
    const auto u = 2 * static_cast<std::size_t>(corner.texcoord_index);
    mesh.uv_sets[0].push_back(corner.texcoord_index < 0 ? glm::vec2(0, 1) : glm::vec2(obj.uvs[u], 1 - obj.uvs[u + 1]));
}

/// One for each material.
std::vector<Mesh> obj_meshes(ObjGeometry& obj, const std::string& file) {
    const std::vector<ObjNeeds> needs = obj_needs(obj);
    add_missing_normals(obj, needs);
    std::vector<Mesh> meshes(needs.size());
    PositionUses vertices(obj.positions.size());
    std::vector<std::uint32_t> outline;
    obj.each_face([&](std::size_t face, std::span<tinyobj::index_t> corners) {
        const std::uint32_t material = obj.survey.faces[face].material;
        Mesh& mesh = meshes[material];
        outline.clear();
        for (const tinyobj::index_t& corner : corners) {
            const glm::ivec3 key(material, corner.texcoord_index, corner.normal_index);
            outline.push_back(vertices.number(corner.vertex_index, key, mesh.positions.size()));
            if (outline.back() == mesh.positions.size()) add_obj_vertex(mesh, obj, corner, needs[material]);
        }
        add_polygon(mesh, outline, file);
    });
    return meshes;
}

}  // namespace

Model read_obj(const std::filesystem::path& file, const WarningSink& warn) {
    const std::string name = to_utf8(file);
    ObjGeometry obj = parse_obj(read_file(file), name);
    Model model{.meshes = obj_meshes(obj, name), .files = {file}};
    add_obj_materials(model, obj.survey, file, warn);
    for (std::uint32_t i = 0; i < model.meshes.size(); ++i) model.parts.push_back({.mesh = i, .material = i});
    return model;
}

}  // namespace ibl
