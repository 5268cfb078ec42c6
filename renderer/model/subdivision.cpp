#include "model/subdivision.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <unordered_map>

#include <fmt/format.h>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>
#include <glm/geometric.hpp>

#include "core/hash.hpp"
#include "core/limits.hpp"
#include "core/memo.hpp"
#include "core/memory.hpp"
#include "ibl/error.hpp"
#include "model/model.hpp"
#include "model/topology.hpp"

namespace ibl {
namespace {

namespace Far = OpenSubdiv::Far;
namespace Sdc = OpenSubdiv::Sdc;

/// What OpenSubdiv can interpolate, under its own names.
template <class Value>
struct Primvar {
    Value value{0};

    // NOLINTBEGIN(readability-identifier-naming)
    void Clear() { value = Value(0); }
    void AddWithWeight(const Primvar& other, float weight) { value += other.value * weight; }
    // NOLINTEND(readability-identifier-naming)
};

/// Both sets of coordinates, and then the colour. Faces may differ in these where they meet.
using CornerValues = Primvar<glm::mat2x4>;

/// Several meshes as one surface of polygons.
struct Cage {
    std::vector<Primvar<glm::vec3>> points;
    std::vector<CornerValues> values;
    std::vector<int> sizes, point_of_corner, values_of_corner;
    std::vector<std::uint32_t> mesh_of_face;
};

/// The corners of the polygon that these triangles were cut from. Empty if they have no single outline.
std::vector<std::uint32_t> outline_of(std::span<const glm::uvec3> triangles) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, bool> edges;
    for (const glm::uvec3& corners : triangles) {
        for (int i = 0; i < 3; ++i) {
            if (edges.erase({corners[(i + 1) % 3], corners[i]}) == 0) edges[{corners[i], corners[(i + 1) % 3]}] = true;
        }
    }
    std::vector<std::uint32_t> outline;
    for (auto edge = edges.begin(); edge != edges.end();) {
        const auto [from, to] = edge->first;
        outline.push_back(from);
        edges.erase(edge);
        edge = edges.lower_bound({to, 0});
        if (edge != edges.end() && edge->first.first != to) break;
    }
    constexpr std::size_t most_corners = Far::VALENCE_LIMIT;
    return edges.empty() && outline.size() <= most_corners ? outline : std::vector<std::uint32_t>();
}

Cage cage_of(std::span<const Mesh* const> meshes) {
    Cage cage;
    std::unordered_map<std::uint64_t, int> points;
    std::unordered_map<std::uint64_t, int> values;
    for (std::uint32_t number = 0; number < meshes.size(); ++number) {
        const Mesh& mesh = *meshes[number];
        const auto add_face = [&](std::span<const std::uint32_t> corners) {
            for (const std::uint32_t corner : corners) {
                const auto uv = [&](int set) {
                    return mesh.uv_sets[set].empty() ? glm::vec2(0) : mesh.uv_sets[set][corner];
                };
                const glm::mat2x4 own(glm::vec4(uv(0), uv(1)),
                                      mesh.colors.empty() ? glm::vec4(1) : mesh.colors[corner]);
                const std::uint64_t key = point_key(mesh.positions[corner]);
                const auto point = points.try_emplace(key, cage.points.size());
                if (point.second) cage.points.push_back({mesh.positions[corner]});
                const auto value = values.try_emplace(Hasher().add_each(key, number, own).value(), cage.values.size());
                if (value.second) cage.values.push_back({own});
                cage.point_of_corner.push_back(point.first->second);
                cage.values_of_corner.push_back(value.first->second);
            }
            cage.sizes.push_back(static_cast<int>(corners.size()));
            cage.mesh_of_face.push_back(number);
        };
        for (std::size_t first = 0, end = 1; first < mesh.triangles.size(); first = end++) {
            while (end < std::min(mesh.triangles.size(), mesh.continues_polygon.size()) && mesh.continues_polygon[end])
                ++end;
            const auto triangles = std::span(mesh.triangles).subspan(first, end - first);
            if (const auto outline = triangles.size() > 1 ? outline_of(triangles) : std::vector<std::uint32_t>();
                !outline.empty()) {
                add_face(outline);
                continue;
            }
            for (const glm::uvec3& corners : triangles) add_face(std::array{corners.x, corners.y, corners.z});
        }
    }
    return cage;
}

bool has_only_triangles(const Cage& cage) { return cage.point_of_corner.size() == 3 * cage.sizes.size(); }

double triangles_after(const Cage& cage, int levels) {
    return std::pow(4, levels) *
           static_cast<double>(has_only_triangles(cage) ? cage.sizes.size() : cage.point_of_corner.size() / 2);
}

std::unique_ptr<Far::TopologyRefiner> refiner_of(const Cage& cage, int levels, const std::string& name) {
    const Far::TopologyDescriptor::FVarChannel channel = [&] {
        Far::TopologyDescriptor::FVarChannel made;
        made.numValues = static_cast<int>(cage.values.size());
        made.valueIndices = cage.values_of_corner.data();
        return made;
    }();
    Far::TopologyDescriptor topology;
    topology.numVertices = static_cast<int>(cage.points.size());
    topology.numFaces = static_cast<int>(cage.sizes.size());
    topology.numVertsPerFace = cage.sizes.data();
    topology.vertIndicesPerFace = cage.point_of_corner.data();
    topology.numFVarChannels = 1;
    topology.fvarChannels = &channel;
    Sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
    rules.SetFVarLinearInterpolation(Sdc::Options::FVAR_LINEAR_BOUNDARIES);
    using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
    std::unique_ptr<Far::TopologyRefiner> refiner(
        Factory::Create(topology, {has_only_triangles(cage) ? Sdc::SCHEME_LOOP : Sdc::SCHEME_CATMARK, rules}));
    if (!refiner) throw InputError(name + ": it cannot be subdivided, as too many faces meet at one vertex");
    Far::TopologyRefiner::UniformOptions depth(levels);
    depth.fullTopologyInLastLevel = true;  // for the limit
    refiner->RefineUniform(depth);
    return refiner;
}

/// One for each of `coarse`, with its points on the limit surface.
std::vector<Mesh> refined(Cage cage, std::span<const Mesh* const> coarse, int levels, const std::string& name) {
    const auto refiner = refiner_of(cage, levels, name);
    const Far::PrimvarRefiner primvars(*refiner);
    for (int level = 1; level <= levels; ++level) {
        const Far::TopologyLevel& topology = refiner->GetLevel(level);
        Cage finer{.points = std::vector<Primvar<glm::vec3>>(topology.GetNumVertices()),
                   .values = std::vector<CornerValues>(topology.GetNumFVarValues()),
                   .mesh_of_face = std::vector<std::uint32_t>(topology.GetNumFaces())};
        primvars.Interpolate(level, cage.points, finer.points);
        primvars.InterpolateFaceVarying(level, cage.values, finer.values);
        primvars.InterpolateFaceUniform(level, cage.mesh_of_face, finer.mesh_of_face);
        cage = std::move(finer);
    }
    std::vector<Primvar<glm::vec3>> limit(cage.points.size());
    std::vector<Primvar<glm::vec3>> along(limit.size());
    std::vector<Primvar<glm::vec3>> across(limit.size());
    std::vector<CornerValues> values(cage.values.size());
    primvars.Limit(cage.points, limit, along, across);
    primvars.LimitFaceVarying(cage.values, values);

    std::vector<Mesh> meshes(coarse.size());
    constexpr auto none = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> vertex_of_values(values.size(), none);
    const Far::TopologyLevel& topology = refiner->GetLevel(levels);
    for (int face = 0; face < topology.GetNumFaces(); ++face) {
        const Mesh& source = *coarse[cage.mesh_of_face[face]];
        Mesh& mesh = meshes[cage.mesh_of_face[face]];
        const auto vertex_at = [&](int corner) {
            const int point = topology.GetFaceVertices(face)[corner];
            const int own = topology.GetFaceFVarValues(face)[corner];
            if (vertex_of_values[own] != none) return vertex_of_values[own];
            const glm::dvec3 normal = glm::cross(glm::dvec3(along[point].value), glm::dvec3(across[point].value));
            mesh.positions.push_back(limit[point].value);
            mesh.normals.emplace_back(normal == glm::dvec3(0) ? normal : glm::normalize(normal));
            for (int set = 0; set < 2; ++set) {
                if (!source.uv_sets[set].empty())
                    mesh.uv_sets[set].emplace_back(values[own].value[0][2 * set], values[own].value[0][2 * set + 1]);
            }
            if (!source.colors.empty()) mesh.colors.push_back(values[own].value[1]);
            return vertex_of_values[own] = static_cast<std::uint32_t>(mesh.positions.size() - 1);
        };
        for (int corner = 2; corner < topology.GetFaceVertices(face).size(); ++corner)
            mesh.triangles.emplace_back(vertex_at(0), vertex_at(corner - 1), vertex_at(corner));
    }
    return meshes;
}

Model subdivide_parts(const std::shared_ptr<const Model>& model, int levels, const std::string& name) {
    std::map<std::uint64_t, std::vector<std::size_t>> by_place;
    for (std::size_t i = 0; i < model->parts.size(); ++i)
        by_place[Hasher().add_value(model->parts[i].transform).value()].push_back(i);
    Model result = Model::form_of(model);
    result.parts = model->parts;
    std::map<std::vector<const Mesh*>, std::uint32_t> first_meshes;  // of each surface, however often it is placed
    std::vector<std::pair<Cage, const std::vector<const Mesh*>*>> cages;
    std::uint32_t count = 0;
    double triangles = 0;
    for (const auto& [place, parts] : by_place) {
        std::vector<const Mesh*> meshes(parts.size());
        std::ranges::transform(parts, meshes.begin(),
                               [&](std::size_t part) { return &model->mesh(model->parts[part].mesh); });
        const auto [surface, is_new] = first_meshes.try_emplace(meshes, count);
        for (std::uint32_t i = 0; i < parts.size(); ++i) result.parts[parts[i]].mesh = surface->second + i;
        if (!is_new) continue;
        count += static_cast<std::uint32_t>(meshes.size());
        triangles += triangles_after(cages.emplace_back(cage_of(meshes), &surface->first).first, levels);
    }
    if (triangles > limits::made_triangles) {
        throw InputError(fmt::format("{}: {} levels of subdivision would make {:.0f} triangles, and the limit is {}",
                                     name, levels, triangles, limits::made_triangles));
    }
    constexpr double bytes_of_triangle = 300;
    require_memory(static_cast<std::uint64_t>(bytes_of_triangle * triangles), "the subdivision of " + name);
    for (auto& [cage, coarse] : cages)
        std::ranges::move(refined(std::move(cage), *coarse, levels, name), std::back_inserter(result.meshes));
    return result;
}

}  // namespace

std::shared_ptr<const Model> subdivided(const std::shared_ptr<const Model>& model, int levels,
                                        const std::string& name) {
    static WeakMemo<std::pair<const Model*, int>, Model> made;
    if (levels == 0) return model;
    return made.get({model.get(), levels}, {model}, [&] {
        return std::make_shared<const Model>(checked_model(subdivide_parts(model, levels, name), name));
    });
}

}  // namespace ibl
