#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/bulk_vector.hpp"
#include "prepare/bvh_node.hpp"

namespace ibl {

struct BvhItem {
    Box box;
    std::uint32_t index = 0;  ///< the two are the caller's
    std::uint32_t owner = 0;
};

/// Gives the number by which the kernels will know a leaf.
using LeafMaker = std::function<int(std::span<const BvhItem> items)>;

/// Appends an eight-wide tree over `items`, which it reorders, and returns its root. Splits follow the surface area
/// heuristic, over bins (Wald, 2007). The tree does not depend on the number of threads that build it.
int build_bvh(std::span<BvhItem> items, std::size_t leaf_size, const LeafMaker& make_leaf,
              BulkVector<kernel::BvhNode>& nodes);

/// How many nodes and leaves a ray visits on average, in the part of the tree where they are most. That is some tens,
/// unless many boxes overlap. `steps_in_leaf` says what a leaf counts for.
double steps_of_dearest_ray(std::span<const kernel::BvhNode> nodes, int root,
                            const std::function<double(int leaf)>& steps_in_leaf);

}  // namespace ibl
