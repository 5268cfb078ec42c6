#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include "core/bulk_vector.hpp"
#include "shared/bvh.h"

namespace ibl {

/// Starts empty.
struct Box {
    glm::vec3 low{std::numeric_limits<float>::max()};
    glm::vec3 high{-std::numeric_limits<float>::max()};

    void grow(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    void grow(const glm::vec3& point) { grow(Box{point, point}); }
    glm::vec3 center() const { return (low + high) * 0.5F; }
    float half_area() const {
        const glm::vec3 size = high - low;
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }
};

struct BvhItem {
    Box box;
    std::uint32_t index = 0;  ///< the two are the caller's
    std::uint32_t owner = 0;
};

/// Gives the number by which the kernels will know a leaf.
using LeafMaker = std::function<int(std::span<const BvhItem> items)>;

/// Appends a four-wide tree over `items`, which it reorders, and returns its root. Splits follow the surface area
/// heuristic, over bins (Wald, 2007). The tree does not depend on the number of threads that build it.
int build_bvh(std::span<BvhItem> items, std::size_t leaf_size, const LeafMaker& make_leaf,
              BulkVector<kernel::BvhNode>& nodes);

/// The box around a node's children.
Box box_of(const kernel::BvhNode& node);

/// How many nodes and leaves a ray visits on average, in the part of the tree where they are most. That is some tens,
/// unless many boxes overlap. `steps_in_leaf` says what a leaf counts for.
double steps_of_dearest_ray(std::span<const kernel::BvhNode> nodes, int root,
                            const std::function<double(int leaf)>& steps_in_leaf);

}  // namespace ibl
