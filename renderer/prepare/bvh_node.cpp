#include "prepare/bvh_node.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace ibl {
namespace {

using Places = std::array<int, kernel::BVH_WIDTH>;

/// The box that lies farthest towards a corner gets that corner's place, and so on among the rest.
Places places_by_corner(std::span<const Box> boxes, const Box& whole) {
    std::array<std::array<float, kernel::BVH_WIDTH>, kernel::BVH_WIDTH> fits{};
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const glm::vec3 offset = boxes[i].center() - whole.center();
        for (int place = 0; place < kernel::BVH_WIDTH; ++place)
            fits[i][place] = glm::dot(offset, glm::vec3(place & 1, place >> 1 & 1, place >> 2) - 0.5F);
    }
    constexpr float taken = -std::numeric_limits<float>::infinity();
    Places places{};
    for (std::size_t round = 0; round < boxes.size(); ++round) {
        float best = taken;
        std::size_t chosen = 0;
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            const float fit = std::ranges::max(fits[i]);
            if (fit > best) std::tie(best, chosen) = std::pair(fit, i);
        }
        places[chosen] = static_cast<int>(std::ranges::find(fits[chosen], best) - fits[chosen].begin());
        fits[chosen].fill(taken);
        for (auto& of_box : fits) of_box[places[chosen]] = taken;
    }
    return places;
}

}  // namespace

BoxedNode node_of_boxes(std::span<const Box> boxes) {
    // In steps. A kernel adds the way to the corner and the way from there, which may cancel.
    constexpr double rounding = 0.002;
    constexpr double steps = 255;
    Box whole;
    for (const Box& box : boxes) whole.grow(box);
    BoxedNode made{.places = places_by_corner(boxes, whole)};
    for (int axis = 0; axis < 3; ++axis) {
        const double corner = whole.low[axis];
        const auto step = static_cast<float>(std::max((whole.high[axis] - corner) / (steps - 2 * rounding), 1e-30));
        made.node.corner[axis] = whole.low[axis];
        made.node.step[axis] = step;
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            const auto side = [&](double at) { return static_cast<kernel::uchar>(std::clamp(at, 0.0, steps)); };
            made.node.sides[axis][0][made.places[i]] = side((boxes[i].low[axis] - corner) / step - rounding);
            made.node.sides[axis][1][made.places[i]] = side((boxes[i].high[axis] - corner) / step + rounding + 1);
        }
    }
    return made;
}

Box box_of_child(const kernel::BvhNode& node, int place) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        box.low[axis] = node.corner[axis] + node.step[axis] * static_cast<float>(node.sides[axis][0][place]);
        box.high[axis] = node.corner[axis] + node.step[axis] * static_cast<float>(node.sides[axis][1][place]);
    }
    return box;
}

}  // namespace ibl
