#include "scene/outer_points.hpp"

#include <algorithm>
#include <limits>
#include <mutex>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

namespace ibl {
namespace {

constexpr std::size_t points_in_run = 128;

}  // namespace

const OuterPoints& OuterPoints::of(const Mesh& mesh) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    // A copy of a mesh has its own positions.
    if (!mesh.outer_points || mesh.outer_points->positions_.data() != mesh.positions.data())
        mesh.outer_points = std::make_shared<OuterPoints>(mesh);
    return *mesh.outer_points;
}

OuterPoints::OuterPoints(const Mesh& mesh) : positions_(mesh.positions) {
    std::vector<char> is_used(positions_.size());
    for (const glm::uvec3& corners : mesh.triangles) is_used[corners.x] = is_used[corners.y] = is_used[corners.z] = 1;
    const bool has_unused = std::ranges::count(is_used, 0) > 0;
    for (std::size_t i = 0; has_unused && i < is_used.size(); ++i) {
        if (is_used[i] != 0) used_.push_back(positions_[i]);
    }
    std::size_t index = 0;
    for (const glm::vec3& point : all()) {
        if (index++ % points_in_run == 0) runs_.push_back({point, point});
        runs_.back() = {glm::min(runs_.back().low, point), glm::max(runs_.back().high, point)};
    }
    Run whole = runs_.front();
    for (const auto& [low, high] : runs_) whole = {glm::min(whole.low, low), glm::max(whole.high, high)};
    for (int i = 0; i < 8; ++i) corners_[i] = glm::mix(whole.low, whole.high, glm::bvec3(i & 1, i & 2, i & 4));
}

glm::vec3 OuterPoints::outermost(const glm::dvec3& direction) const {
    const auto along = [&](const glm::vec3& point) { return glm::dot(glm::dvec3(point), direction); };
    const glm::bvec3 rises = glm::greaterThan(direction, glm::dvec3(0));
    const std::span<const glm::vec3> points = all();
    double most = -std::numeric_limits<double>::infinity();
    std::size_t best = 0;
    const auto consider = [&](std::size_t i) {
        if (along(points[i]) <= most) return;
        most = along(points[i]);
        best = i;
    };
    for (std::size_t first = 0; first < points.size(); first += points_in_run) consider(first);
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        if (along(glm::mix(runs_[run].low, runs_[run].high, rises)) <= most) continue;
        const std::size_t end = std::min((run + 1) * points_in_run, points.size());
        for (std::size_t i = run * points_in_run; i < end; ++i) consider(i);
    }
    return points[best];
}

double OuterPoints::reach(const glm::dvec3& direction) const {
    return glm::dot(glm::dvec3(outermost(direction)), direction);
}

}  // namespace ibl
