#pragma once

#include <array>
#include <span>

#include "prepare/box.hpp"
#include "shared/bvh.h"

namespace ibl {

struct BoxedNode {
    kernel::BvhNode node{};                       ///< with boxes, but no children yet
    std::array<int, kernel::BVH_WIDTH> places{};  ///< where each box went
};

/// Gives each of up to eight boxes a place, and rounds it outwards to the node's grid.
BoxedNode node_of_boxes(std::span<const Box> boxes);

Box box_of_child(const kernel::BvhNode& node, int place);

}  // namespace ibl
