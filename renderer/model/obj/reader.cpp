#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "core/text.hpp"
#include "model/obj/materials.hpp"
#include "model/obj/parser.hpp"
#include "model/polygon.hpp"
#include "model/topology.hpp"

namespace ibl {
namespace {

/// Calls `visit(index, corners)` for each face.
template <class Visit>
void each_obj_face(ObjContent& obj, Visit visit) {
    for (std::size_t face = 0, first = 0; face < obj.faces.size(); first += obj.faces[face++].corners) {
        visit(face, std::span(obj.corners).subspan(first, obj.faces[face].corners));
    }
}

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

/// They are sRGB, from 0 to 1 or, from some scanners, to 255.
void make_obj_colors_linear(std::vector<glm::vec3>& colors) {
    const auto is_large = [](const glm::vec3& color) { return std::max({color.r, color.g, color.b}) >= 2; };
    const float full = std::ranges::any_of(colors, is_large) ? 255 : 1;
    for (glm::vec3& color : colors) {
        for (int c = 0; c < 3; ++c) color[c] = srgb_to_linear(std::clamp(color[c] / full, 0.0F, 1.0F));
    }
}

glm::vec3 unit_or_zero(const glm::dvec3& vector) { return vector == glm::dvec3(0) ? vector : glm::normalize(vector); }

/// So that they are made as if the file had none there.
void forget_broken_normals(ObjContent& obj) {
    const auto is_broken = [](const glm::vec3& normal) { return std::isnan(normal.x); };
    if (std::ranges::none_of(obj.normals, is_broken)) return;
    for (ObjCorner& corner : obj.corners) {
        if (corner.normal >= 0 && is_broken(obj.normals[static_cast<std::size_t>(corner.normal)])) corner.normal = -1;
    }
}

/// Which attributes the faces of one material need.
struct ObjNeeds {
    bool normals = false;
    bool uvs = false;
};

std::vector<ObjNeeds> obj_needs(ObjContent& obj) {
    std::vector<ObjNeeds> needs(obj.survey.materials.size());
    each_obj_face(obj, [&](std::size_t face, std::span<ObjCorner> corners) {
        ObjNeeds& need = needs[obj.faces[face].material];
        for (const ObjCorner& corner : corners) {
            need.normals |= corner.normal >= 0 || obj.faces[face].smoothing_group != 0;
            need.uvs |= corner.uv >= 0;
        }
    });
    return needs;
}

bool lacks_normal(const ObjCorner& corner) { return corner.normal < 0; }

/// Calls `visit(face, key)` for each edge of the faces that get smooth normals. Groups share no keys.
template <class Visit>
void each_smooth_edge(ObjContent& obj, Visit visit) {
    each_obj_face(obj, [&](std::size_t face, std::span<ObjCorner> corners) {
        const auto group = static_cast<std::uint64_t>(obj.faces[face].smoothing_group);
        if (group == 0 || corners.empty() || std::ranges::none_of(corners, lacks_normal)) return;
        const auto key_of = [&](const ObjCorner& corner) {
            return scrambled(group << 32 | static_cast<std::uint32_t>(corner.position));
        };
        std::uint64_t from = key_of(corners.back());
        for (const ObjCorner& corner : corners) {
            const std::uint64_t to = key_of(corner);
            visit(face, edge_key(std::exchange(from, to), to));
        }
    });
}

/// Of two smooth faces back to back, marks the one on the sheet's reverse, whose normal would cancel the other's.
std::vector<bool> reverse_faces(ObjContent& obj) {
    std::vector<std::uint64_t> keys;
    each_smooth_edge(obj, [&](std::size_t face, std::uint64_t key) {
        keys.resize(obj.faces.size());
        keys[face] += key;
    });
    const auto twins = reversed_pairs(keys);
    std::vector<bool> is_reverse(obj.faces.size());
    if (twins.empty()) return is_reverse;

    // Either twin may come first. The pairs are numbered after all faces, so that single faces say which side is which.
    const auto faces = static_cast<std::uint32_t>(obj.faces.size());
    std::vector<std::uint32_t> numbers(faces);
    std::iota(numbers.begin(), numbers.end(), 0U);
    for (std::uint32_t pair = 0; pair < twins.size(); ++pair) {
        numbers[twins[pair].first] = faces + pair;
        is_reverse[twins[pair].second] = true;
    }
    std::vector<FaceEdge> edges;
    each_smooth_edge(obj, [&](std::size_t face, std::uint64_t key) {
        if (!is_reverse[face]) edges.push_back({key, numbers[face]});
    });
    const std::vector<bool> otherwise = faces_wound_otherwise(std::move(edges), faces + twins.size());
    for (const auto& [first, second] : twins) {
        is_reverse[first] = otherwise[numbers[first]];
        is_reverse[second] = !is_reverse[first];
    }
    return is_reverse;
}

/// The faces of a smoothing group share a normal at each position, and each weighs as much as its angle there
/// (Thürmer and Wüthrich, 1998). A flat face among smooth ones gets its own.
void add_missing_normals(ObjContent& obj, const std::vector<ObjNeeds>& needs) {
    const std::vector<bool> is_reverse = reverse_faces(obj);
    PositionUses shared(obj.positions.size());
    std::vector<std::uint32_t> outline;
    each_obj_face(obj, [&](std::size_t face, std::span<ObjCorner> corners) {
        if (!needs[obj.faces[face].material].normals || std::ranges::none_of(corners, lacks_normal)) return;
        outline.clear();
        for (const ObjCorner& corner : corners) outline.push_back(static_cast<std::uint32_t>(corner.position));
        const glm::vec3 normal = unit_or_zero(polygon_normal(outline, obj.positions));
        const int group = obj.faces[face].smoothing_group;
        const glm::ivec3 key(group, group == 0 ? static_cast<int>(face) : 0, is_reverse[face] ? 1 : 0);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            if (!lacks_normal(corners[i])) continue;
            const auto edge = [&](std::size_t step) {
                return unit_or_zero(obj.positions[outline[(i + step) % outline.size()]] - obj.positions[outline[i]]);
            };
            const float angle = std::acos(std::clamp(glm::dot(edge(1), edge(outline.size() - 1)), -1.0F, 1.0F));
            const std::uint32_t index = shared.number(corners[i].position, key, obj.normals.size());
            if (index == obj.normals.size()) obj.normals.emplace_back(0);
            obj.normals[index] += std::max(angle, 1e-6F) * normal;
            corners[i].normal = static_cast<int>(index);
        }
    });
}

void add_obj_vertex(Mesh& mesh, const ObjContent& obj, const ObjCorner& corner, const ObjNeeds& need) {
    const auto position = static_cast<std::size_t>(corner.position);
    mesh.positions.push_back(obj.positions[position]);
    if (!obj.colors.empty()) mesh.colors.emplace_back(obj.colors[position], 1);
    if (need.normals) mesh.normals.push_back(unit_or_zero(obj.normals[static_cast<std::size_t>(corner.normal)]));
    if (!need.uvs) return;
    const glm::vec2 uv = corner.uv < 0 ? glm::vec2(0) : obj.uvs[static_cast<std::size_t>(corner.uv)];
    mesh.uv_sets[0].emplace_back(uv.x, 1 - uv.y);
}

/// One for each material.
std::vector<Mesh> obj_meshes(ObjContent& obj, const std::string& file) {
    forget_broken_normals(obj);
    const std::vector<ObjNeeds> needs = obj_needs(obj);
    add_missing_normals(obj, needs);
    std::vector<Mesh> meshes(needs.size());
    PositionUses vertices(obj.positions.size());
    std::vector<std::uint32_t> outline;
    each_obj_face(obj, [&](std::size_t face, std::span<ObjCorner> corners) {
        const std::uint32_t material = obj.faces[face].material;
        Mesh& mesh = meshes[material];
        outline.clear();
        for (const ObjCorner& corner : corners) {
            const glm::ivec3 key(material, corner.uv, corner.normal);
            outline.push_back(vertices.number(corner.position, key, mesh.positions.size()));
            if (outline.back() == mesh.positions.size()) add_obj_vertex(mesh, obj, corner, needs[material]);
        }
        add_polygon(mesh, outline, file);
    });
    return meshes;
}

/// A scan's vertex colours repeat its texture, so their product would be too dark.
void prefer_textures_to_colors(Model& model) {
    const auto is_white = [](const glm::vec4& color) { return color == glm::vec4(1); };
    for (std::size_t i = 0; i < model.meshes.size(); ++i) {
        const Mesh& mesh = model.meshes[i];
        Material& material = model.materials[i].material;
        if (material.texture("color") != nullptr && !mesh.uv_sets[0].empty() &&
            !std::ranges::all_of(mesh.colors, is_white))
            material.set("vertex_colors", 0);
    }
}

}  // namespace

Model read_obj(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options) {
    const std::string name = to_utf8(file);
    ObjContent obj = parse_obj(read_model_file(file, options), name);
    make_obj_colors_linear(obj.colors);
    Model model{.meshes = obj_meshes(obj, name)};
    add_obj_materials(model, obj.survey, file, warn, options);
    prefer_textures_to_colors(model);
    const glm::dmat4 to_place = glm::translate(glm::dmat4(1), obj.origin);
    for (std::uint32_t i = 0; i < model.meshes.size(); ++i) model.parts.push_back({i, i, to_place});
    return model;
}

}  // namespace ibl
