#include "model/poses.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>

#include "core/memo.hpp"
#include "core/parallel.hpp"
#include "scene/outer_points.hpp"
#include "scene/scene.hpp"

namespace ibl {
namespace {

/// Towards the nodes of a grid on a cube. The axes are among them, so the ground is exact.
std::vector<glm::dvec3> probing_directions() {
    constexpr int steps = 3;
    std::vector<glm::dvec3> directions;
    for (int x = -steps; x <= steps; ++x) {
        for (int y = -steps; y <= steps; ++y) {
            for (int z = -steps; z <= steps; ++z) {
                if (std::max({std::abs(x), std::abs(y), std::abs(z)}) == steps) directions.emplace_back(x, y, z);
            }
        }
    }
    return directions;
}

/// For each direction, the point that lies furthest that way.
class Extremes {
public:
    void add(const glm::dvec3& point) {
        if (points_.empty()) points_.assign(directions_.size(), point);
        for (std::size_t i = 0; i < points_.size(); ++i) offer(i, point);
    }

    void add(const Model& pose, bool only_what_moves) {
        for (const Model::Part& part : pose.parts) {
            if (only_what_moves && part.motion == 0) continue;
            const OuterPoints& own = OuterPoints::of(pose.mesh(part.mesh));
            if (points_.empty()) add(part.transform * glm::dvec4(own.all().front(), 1));
            for (std::size_t i = 0; i < points_.size(); ++i)
                offer(i, part.transform * glm::dvec4(own.outermost(directions_[i] * glm::dmat3(part.transform)), 1));
        }
    }

    const std::vector<glm::dvec3>& points() const { return points_; }

private:
    void offer(std::size_t i, const glm::dvec3& point) {
        if (glm::dot(point - points_[i], directions_[i]) > 0) points_[i] = point;
    }

    std::vector<glm::dvec3> directions_ = probing_directions();
    std::vector<glm::dvec3> points_;
};

/// Every half frame, unless the model is too heavy for that.
std::size_t steps_through(const Model::Clip& clip, const Model& pose) {
    double work = 1;
    for (const Mesh& mesh : pose.meshes) work += static_cast<double>(mesh.positions.size());
    for (const Model::Part& part : pose.parts) work += part.motion != 0 ? 1000 : 1;
    const double half_frames = std::ceil(2 * usual_frame_rate * clip.seconds - 1e-3);
    return static_cast<std::size_t>(std::clamp(std::min(half_frames, std::max(3e6 / work, 24.0)), 1.0, 2000.0));
}

Mesh make_envelope(const std::shared_ptr<const Model>& model, std::size_t clip) {
    Extremes all;
    const Model first = model->animator->pose(model, clip, 0);
    all.add(first, false);
    const std::size_t steps = steps_through(model->clips[clip], first);
    std::vector<std::vector<glm::dvec3>> later(steps);
    parallel_for(steps, 1, [&](std::size_t step, std::size_t /*end*/) {
        const double share = static_cast<double>(step + 1) / static_cast<double>(steps);
        Extremes own;
        own.add(model->animator->pose(model, clip, share * model->clips[clip].seconds), true);
        later[step] = own.points();
    });
    for (const std::vector<glm::dvec3>& points : later) {
        for (const glm::dvec3& point : points) all.add(point);
    }
    Mesh envelope;
    envelope.positions.assign(all.points().begin(), all.points().end());
    const auto count = static_cast<unsigned>(envelope.positions.size());
    // Each spans the whole, so that none is taken for a stray speck.
    for (unsigned i = 0; i < count; ++i) envelope.triangles.emplace_back(i, count - 1 - i, (i + count / 3) % count);
    return envelope;
}

}  // namespace

std::shared_ptr<const Model> posed(const std::shared_ptr<const Model>& model, std::size_t clip, double seconds) {
    static WeakMemo<std::tuple<const Model*, std::size_t, double>, Model> made;
    return made.get({model.get(), clip, seconds}, {model},
                    [&] { return std::make_shared<const Model>(model->animator->pose(model, clip, seconds)); });
}

std::shared_ptr<const Mesh> envelope_of(const std::shared_ptr<const Model>& model, std::size_t clip) {
    static Memo<std::pair<const Model*, std::size_t>, Mesh> made;
    const auto envelope = made.get({model.get(), clip}, {model}, [&] { return make_envelope(model, clip); });
    return envelope->triangles.empty() ? nullptr : envelope;
}

double reach_of(const Model& model, const glm::dvec3& direction) {
    double most = -std::numeric_limits<double>::infinity();
    for (const Model::Part& part : model.parts) {
        const glm::dvec4 own = glm::dvec4(direction, 0) * part.transform;
        most = std::max(most, OuterPoints::of(model.mesh(part.mesh)).reach(own) + own.w);
    }
    return most;
}

}  // namespace ibl
