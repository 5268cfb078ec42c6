#include "loader/strays.hpp"

#include <algorithm>

#include "loader/bounds.hpp"
#include "scene/outer_points.hpp"

namespace ibl::loader {
namespace {

/// In diagonals of the model's bulk. Whatever comes nearer, such as the foot of an aerial, belongs to it.
constexpr double stray_gap = 4;
/// From here on, a picture that held everything would show next to nothing.
constexpr double remote_gap = 50;

/// The share of the model's area that specks may have. Something of many triangles was modelled on purpose.
double largest_stray_share(bool are_few, bool are_remote) { return (are_few ? 1e-3 : 1e-5) * (are_remote ? 10 : 1); }

struct Fleck {
    Bounds bounds;
    double area = 0;
};

class StraySearch {
public:
    StraySearch(const Scene& scene, std::span<const MeshInstance> parts) : scene_(scene), parts_(parts) {
        for (const MeshInstance& part : parts) {
            Bounds own;
            for (const glm::vec3& corner : OuterPoints::of(mesh_of(part)).corners()) own.grow(glm::dvec3(corner));
            bounds_.push_back(own.moved_by(scene.transforms[part.transform]));
            triangles_ += mesh_of(part).triangles.size();
        }
    }

    std::vector<std::vector<bool>> find() {
        start_from_samples();
        for (Bounds before; before.low != bulk_.low || before.high != bulk_.high;) {
            before = bulk_;
            if (!gather()) return {};
        }
        return strays_if_small();
    }

private:
    const Mesh& mesh_of(const MeshInstance& part) const { return *scene_.meshes[part.mesh]; }

    Fleck fleck_of(const MeshInstance& part, std::size_t triangle) const {
        const Mesh& mesh = mesh_of(part);
        std::array<glm::dvec3, 3> corners{};
        Fleck fleck;
        for (int i = 0; i < 3; ++i) {
            corners[i] = scene_.transforms[part.transform] * glm::dvec4(mesh.positions[mesh.triangles[triangle][i]], 1);
            fleck.bounds.grow(corners[i]);
        }
        fleck.area = glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
        return fleck;
    }

    /// The bulk starts as the nine tenths of the area that lie nearest to its median, which no speck can move.
    void start_from_samples() {
        const std::size_t most = std::max<std::size_t>(4096 / parts_.size(), 4);
        std::vector<Fleck> samples;
        for (const MeshInstance& part : parts_) {
            const std::size_t triangles = mesh_of(part).triangles.size();
            const std::size_t count = std::min(triangles, most);
            for (std::size_t i = 0; i < count; ++i) {
                Fleck& sample = samples.emplace_back(fleck_of(part, (2 * i + 1) * triangles / (2 * count)));
                sample.area *= static_cast<double>(triangles) / static_cast<double>(count);
                area_ += sample.area;
            }
        }
        const auto lowest = [&](double share, const auto& measure) {
            std::ranges::sort(samples, {}, measure);
            std::size_t count = 1;
            for (double sum = samples[0].area; count < samples.size() && sum < share * area_;)
                sum += samples[count++].area;
            return std::span(samples).first(count);
        };
        glm::dvec3 median(0);
        for (int axis = 0; axis < 3; ++axis) {
            const auto along = [axis](const Fleck& one) { return one.bounds.center()[axis]; };
            median[axis] = along(lowest(0.5, along).back());
        }
        const auto distance = [&](const Fleck& one) { return glm::distance(one.bounds.center(), median); };
        for (const Fleck& sample : lowest(0.9, distance)) bulk_.grow(sample.bounds);
    }

    bool is_near(const Bounds& bounds) const { return bulk_.gap_to(bounds) <= stray_gap * bulk_.diagonal(); }

    bool is_all_near(const Bounds& bounds) const {
        return bulk_.widened(stray_gap / 2 * bulk_.diagonal()).holds(bounds);
    }

    /// Lets the bulk take in what is near it. Gives false if that is all, or if finding out takes too long.
    bool gather() {
        bool has_more = false;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (is_all_near(bounds_[i])) {
                bulk_.grow(bounds_[i]);
                continue;
            }
            has_more = true;
            if (!is_near(bounds_[i])) continue;
            if (!may_look_at(parts_[i])) return false;
            for (std::size_t triangle = 0; triangle < mesh_of(parts_[i]).triangles.size(); ++triangle) {
                if (const Bounds bounds = fleck_of(parts_[i], triangle).bounds; is_near(bounds)) bulk_.grow(bounds);
            }
        }
        return has_more;
    }

    bool may_look_at(const MeshInstance& part) {
        looked_at_ += mesh_of(part).triangles.size();
        return looked_at_ < std::size_t{1} << 27;
    }

    std::vector<std::vector<bool>> strays_if_small() {
        std::vector<std::vector<bool>> strays(parts_.size());
        std::size_t count = 0;
        double area = 0;
        bool are_remote = true;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            if (is_all_near(bounds_[i])) continue;
            if (!may_look_at(parts_[i])) return {};
            strays[i].resize(mesh_of(parts_[i]).triangles.size());
            for (std::size_t triangle = 0; triangle < strays[i].size(); ++triangle) {
                const Fleck fleck = fleck_of(parts_[i], triangle);
                if (is_near(fleck.bounds)) continue;
                strays[i][triangle] = true;
                ++count;
                area += fleck.area;
                are_remote = are_remote && bulk_.gap_to(fleck.bounds) > remote_gap * bulk_.diagonal();
                const bool are_few = count <= std::max<std::size_t>(64, triangles_ / 50);
                if (area > largest_stray_share(are_few, are_remote) * area_) return {};
            }
        }
        if (count == 0) return {};
        return strays;
    }

    const Scene& scene_;
    std::span<const MeshInstance> parts_;
    std::vector<Bounds> bounds_;
    std::size_t triangles_ = 0;
    std::size_t looked_at_ = 0;
    double area_ = 0;  ///< estimated
    Bounds bulk_;
};

}  // namespace

std::vector<std::vector<bool>> find_strays(const Scene& scene, std::span<const MeshInstance> parts) {
    return StraySearch(scene, parts).find();
}

}  // namespace ibl::loader
