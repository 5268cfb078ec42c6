#include "loader/twin_search.hpp"

#include <set>
#include <unordered_map>

#include <glm/geometric.hpp>

#include "core/parallel.hpp"
#include "model/topology.hpp"

namespace ibl::loader {
namespace {

/// How a triangle may belong to the same polygon as the one before it.
constexpr std::uint8_t goes_on_fan = 1;
constexpr std::uint8_t goes_on_plane = 2;

constexpr double cosine_of_flat = 0.9999;
/// A quad that is bent further, and its reverse, are rather a tetrahedron.
constexpr double cosine_of_warped = 0.7;

bool is_within_angle(const glm::dvec3& one, const glm::dvec3& other, double cosine) {
    const double product = glm::dot(one, other);
    return product > 0 && product * product > cosine * cosine * glm::dot(one, one) * glm::dot(other, other);
}

std::array<std::uint64_t, 3> edge_keys(const std::array<glm::vec3, 3>& corners) {
    const std::uint64_t a = point_key(corners[0]);
    const std::uint64_t b = point_key(corners[1]);
    const std::uint64_t c = point_key(corners[2]);
    return {edge_key(a, b), edge_key(b, c), edge_key(c, a)};
}

class TwinSearch {
public:
    explicit TwinSearch(const Assembly& assembly)
        : assembly_(assembly), keys_(assembly.triangles()), links_(assembly.triangles()) {}

    std::vector<Twins> find() {
        for (std::size_t part = 0; part < assembly_.meshes().size(); ++part) read_part(part);
        for (const auto& [earlier, later] : reversed_pairs(keys_)) add({{earlier, earlier + 1}, {later, later + 1}});
        match_polygons(goes_on_fan);
        match_polygons(goes_on_plane);
        if (!twins_.empty()) drop_contacts();
        return std::move(twins_);
    }

private:
    void read_part(std::size_t part) {
        const Mesh& mesh = *assembly_.meshes()[part];
        const std::size_t first = assembly_.first_triangle(part);
        const auto read = [&](std::size_t begin, std::size_t end) {
            glm::uvec3 last(0);
            glm::dvec3 last_normal(0);
            for (std::size_t i = begin > 0 ? begin - 1 : 0; i < end; ++i) {
                const glm::uvec3 own = mesh.triangles[i];
                const std::array corners{mesh.positions[own.x], mesh.positions[own.y], mesh.positions[own.z]};
                const glm::dvec3 normal =
                    glm::cross(glm::dvec3(corners[1] - corners[0]), glm::dvec3(corners[2] - corners[0]));
                if (i >= begin) {
                    const auto [ab, bc, ca] = edge_keys(corners);
                    keys_[first + i] = ab + bc + ca;
                    links_[first + i] = (own.x == last.x && own.y == last.z ? goes_on_fan : 0) |
                                        (is_within_angle(normal, last_normal, cosine_of_flat) ? goes_on_plane : 0);
                }
                last = own;
                last_normal = normal;
            }
        };
        constexpr std::size_t grain = 1 << 15;
        if (mesh.triangles.size() <= grain) return read(0, mesh.triangles.size());
        parallel_for(mesh.triangles.size(), grain, read);
    }

    void add(const Twins& twins) {
        twins_.push_back(twins);
        for (const TriangleRun& run : {twins.earlier, twins.later})
            std::ranges::fill(std::span(keys_).subspan(run.first, run.size()), 0);
    }

    void match_polygons(std::uint8_t link) {
        std::vector<TriangleRun> runs;
        std::vector<std::uint64_t> rims;
        for (std::uint32_t first = 0, end = 0; first < keys_.size(); first = end) {
            std::uint64_t rim = keys_[end++];
            if (rim == 0) continue;
            while (end < keys_.size() && (links_[end] & link) != 0 && keys_[end] != 0) rim += keys_[end++];
            if (end - first < 2) continue;
            runs.push_back({first, end});
            rims.push_back(rim);
        }
        // Any surface that is cut in two has halves with one rim.
        for (const auto& [earlier, later] : reversed_pairs(rims)) {
            const Twins twins{runs[earlier], runs[later]};
            if (lie_within(twins, cosine_of_flat) ||
                (lie_within(twins, cosine_of_warped) && points_of(twins.earlier) == points_of(twins.later)))
                add(twins);
        }
    }

    bool lie_within(const Twins& twins, double cosine) const {
        glm::dvec3 mean(0);
        for (std::uint32_t i = twins.earlier.first; i < twins.earlier.end; ++i) mean += assembly_.normal(i);
        const auto faces = [&](const TriangleRun& run, const glm::dvec3& way) {
            for (std::uint32_t i = run.first; i < run.end; ++i) {
                if (!is_within_angle(assembly_.normal(i), way, cosine)) return false;
            }
            return true;
        };
        return faces(twins.earlier, mean) && faces(twins.later, -mean);
    }

    std::set<std::uint64_t> points_of(const TriangleRun& run) const {
        std::set<std::uint64_t> points;
        for (std::uint32_t i = run.first; i < run.end; ++i) {
            for (const glm::vec3& corner : assembly_.corners(i)) points.insert(point_key(corner));
        }
        return points;
    }

    /// Where two bodies touch, the walls of both go on from all round the rim of a patch of twins.
    void drop_contacts() {
        struct Edge {
            std::uint32_t pair = 0;
            int pairs = 0;
            int walls = 0;
        };
        std::unordered_map<std::uint64_t, Edge> edges(2 * twins_.size());
        DisjointSets patches(twins_.size());
        for (std::uint32_t pair = 0; pair < twins_.size(); ++pair) {
            for (std::uint32_t i = twins_[pair].earlier.first; i < twins_[pair].earlier.end; ++i) {
                for (const std::uint64_t key : edge_keys(assembly_.corners(i))) {
                    Edge& edge = edges.try_emplace(undirected_key(key), Edge{pair}).first->second;
                    ++edge.pairs;
                    patches.join(pair, edge.pair);
                }
            }
        }
        std::erase_if(edges, [](const auto& entry) { return entry.second.pairs > 1; });
        for (std::uint32_t i = 0; i < keys_.size(); ++i) {
            if (keys_[i] == 0) continue;
            for (const std::uint64_t key : edge_keys(assembly_.corners(i))) {
                if (const auto found = edges.find(undirected_key(key)); found != edges.end()) ++found->second.walls;
            }
        }
        std::vector<bool> is_walled(twins_.size());
        std::vector<bool> is_open(twins_.size());
        for (const auto& [key, edge] : edges) (edge.walls >= 2 ? is_walled : is_open)[patches.find(edge.pair)] = true;
        std::vector<Twins> kept;
        for (std::uint32_t pair = 0; pair < twins_.size(); ++pair) {
            if (is_open[patches.find(pair)] || !is_walled[patches.find(pair)]) kept.push_back(twins_[pair]);
        }
        twins_ = std::move(kept);
    }

    const Assembly& assembly_;
    BulkVector<std::uint64_t> keys_;  ///< of each triangle's rim; 0 once it has a twin
    BulkVector<std::uint8_t> links_;
    std::vector<Twins> twins_;
};

}  // namespace

std::vector<Twins> find_twins(const Assembly& assembly) { return TwinSearch(assembly).find(); }

}  // namespace ibl::loader
