#include "prepare/bvh.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include <glm/gtc/type_ptr.hpp>

#include "core/parallel.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

constexpr int bin_count = 16;
constexpr int branching = kernel::BVH_WIDTH;

/// From here on nodes are split evenly, so that even the most items allowed end within BVH_MOST_LEVELS.
constexpr int last_free_level = kernel::BVH_MOST_LEVELS - 11;

struct Subset {
    std::span<BvhItem> items;
    Box box;
    Box centers;
};

/// A box that grows in two vector instructions. It keeps the first four of a Box's six numbers, and the last four.
class PackedBox {
public:
    PackedBox() : PackedBox(Box()) {}
    explicit PackedBox(const Box& box) {
        static_assert(sizeof box == 6 * sizeof(float));
        const auto* bytes = reinterpret_cast<const std::byte*>(&box);
        std::memcpy(low_.data(), bytes, sizeof low_);
        std::memcpy(high_.data(), bytes + sizeof box - sizeof high_, sizeof high_);
    }

    void grow(const PackedBox& other) {
#ifdef __GNUC__
#pragma GCC unroll 1  // GCC does not vectorise it once it is unrolled
#endif
        for (std::size_t i = 0; i < 4; ++i) {
            low_[i] = std::min(low_[i], other.low_[i]);
            high_[i] = std::max(high_[i], other.high_[i]);
        }
    }
    Box box() const { return {{low_[0], low_[1], low_[2]}, {high_[1], high_[2], high_[3]}}; }

private:
    std::array<float, 4> low_;
    std::array<float, 4> high_;
};

Subset make_subset(std::span<BvhItem> items) {
    PackedBox bounds;
    Box centers;
    for (const BvhItem& item : items) {
        bounds.grow(PackedBox(item.box));
        centers.grow(item.box.center());
    }
    return {items, bounds.box(), centers};
}

struct Bin {
    PackedBox bounds;
    std::uint32_t count = 0;

    void grow(const Bin& other) {
        bounds.grow(other.bounds);
        count += other.count;
    }
};

/// Returns how many items, now at the front, make the cheapest first half; 0 if their centres cannot be told apart.
std::size_t partition_by_area(const Subset& subset, std::size_t leaf_size) {
    const int bins = static_cast<int>(std::min<std::size_t>(bin_count, subset.items.size()));
    const glm::vec3 per_length =
        (static_cast<float>(bins) - 0.001F) / glm::max(subset.centers.high - subset.centers.low, 1e-30F);
    const glm::vec3 start = subset.centers.low;
    const auto bin_of = [&](const BvhItem& item, int axis) {
        return static_cast<int>(((item.box.low[axis] + item.box.high[axis]) * 0.5F - start[axis]) * per_length[axis]);
    };
    std::array<std::array<Bin, bin_count>, 3> axes{};
    for (const BvhItem& item : subset.items) {
        const Bin own{PackedBox(item.box), 1};
        for (int axis = 0; axis < 3; ++axis) axes[axis][bin_of(item, axis)].grow(own);
    }

    const auto cost = [per_leaf = static_cast<std::uint32_t>(leaf_size)](const Bin& side) {
        const std::uint32_t leaves = (side.count + per_leaf - 1) / per_leaf;
        return double{side.bounds.box().half_area()} * leaves;
    };
    double best_cost = std::numeric_limits<double>::infinity();
    int best_axis = -1;
    int best_bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<double, bin_count> cost_from;
        Bin after;
        for (int bin = bins - 1; bin > 0; --bin) {
            after.grow(axes[axis][bin]);
            cost_from[bin] = cost(after);
        }
        Bin before;
        for (int bin = 1; bin < bins; ++bin) {
            before.grow(axes[axis][bin - 1]);
            if (before.count == 0 || before.count == subset.items.size()) continue;
            const double split_cost = cost(before) + cost_from[bin];
            if (split_cost < best_cost) std::tie(best_cost, best_axis, best_bin) = std::tuple(split_cost, axis, bin);
        }
    }
    if (best_axis < 0) return 0;
    const auto second =
        std::ranges::partition(subset.items, [&](const BvhItem& item) { return bin_of(item, best_axis) < best_bin; });
    return subset.items.size() - second.size();
}

std::size_t partition_evenly(const Subset& subset) {
    const glm::vec3 size = subset.centers.high - subset.centers.low;
    const int wider = size.x >= size.y ? 0 : 1;
    const int axis = size[wider] >= size.z ? wider : 2;
    const std::size_t half = subset.items.size() / 2;
    std::ranges::nth_element(subset.items, subset.items.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const BvhItem& item) { return item.box.center()[axis]; });
    return half;
}

/// A subtree that is left to another thread.
struct Deferred {
    Subset subset;
    int level = 0;
    std::size_t parent = 0;
    int place = 0;
};

/// A leaf is written as the index of its first item.
struct DraftNode {
    kernel::BvhNode node;
    std::array<std::uint8_t, branching> leaf_sizes{};
};

class Builder {
public:
    Builder(const BvhItem* first_item, std::size_t leaf_size, std::size_t deferred_size)
        : first_item_(first_item), leaf_size_(leaf_size), deferred_size_(deferred_size) {}

    int add_node(const Subset& whole, int level) {
        std::array<Subset, branching> children{whole};
        const int count = divide(children, level);
        std::array<Box, branching> boxes;
        std::ranges::transform(children, boxes.begin(), &Subset::box);
        const BoxedNode boxed = node_of_boxes(std::span(boxes).first(count));
        const std::size_t index = nodes.size();
        nodes.push_back({boxed.node});
        for (int i = 0; i < count; ++i) {
            const Subset& child = children[i];
            const int place = boxed.places[i];
            const bool is_leaf = child.items.size() <= leaf_size_;
            (is_leaf ? nodes[index].node.leaves : nodes[index].node.branches) |= 1U << place;
            if (is_leaf) {
                nodes[index].node.children[place] = static_cast<int>(child.items.data() - first_item_);
                nodes[index].leaf_sizes[place] = static_cast<std::uint8_t>(child.items.size());
            } else if (child.items.size() <= deferred_size_) {
                deferred.push_back({child, level + 1, index, place});
            } else {
                const int node = add_node(child, level + 1);
                nodes[index].node.children[place] = node;
            }
        }
        return static_cast<int>(index);
    }

    std::vector<DraftNode> nodes;
    std::vector<Deferred> deferred;

private:
    /// Splits the largest child again and again, and returns how many there are.
    int divide(std::array<Subset, branching>& children, int level) const {
        const bool evenly = level > last_free_level;
        const auto urgency = [&](const Subset& child) {
            if (child.items.size() <= leaf_size_) return -1.0;
            return evenly ? static_cast<double>(child.items.size()) : child.box.half_area();
        };
        int count = 1;
        for (; count < branching; ++count) {
            Subset& largest = *std::ranges::max_element(std::span(children).first(count), {}, urgency);
            if (largest.items.size() <= leaf_size_) break;
            std::size_t first_half = evenly || largest.items.size() == 2 ? 0 : partition_by_area(largest, leaf_size_);
            if (first_half == 0) first_half = partition_evenly(largest);
            children[count] = make_subset(largest.items.subspan(first_half));
            largest = make_subset(largest.items.first(first_half));
        }
        return count;
    }

    const BvhItem* first_item_;
    std::size_t leaf_size_;
    std::size_t deferred_size_;
};

}  // namespace

int build_bvh(std::span<BvhItem> items, std::size_t leaf_size, const LeafMaker& make_leaf,
              BulkVector<kernel::BvhNode>& nodes) {
    constexpr std::size_t fewest_for_threads = 1 << 14;
    Builder top(items.data(), leaf_size, items.size() < fewest_for_threads ? 0 : items.size() / 32);
    top.add_node(make_subset(items), 0);
    std::vector<Builder> subtrees(top.deferred.size(), Builder(items.data(), leaf_size, 0));
    parallel_for(subtrees.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        subtrees[i].add_node(top.deferred[i].subset, top.deferred[i].level);
    });

    std::size_t total = top.nodes.size();
    for (std::size_t i = 0; i < subtrees.size(); ++i) {
        top.nodes[top.deferred[i].parent].node.children[top.deferred[i].place] = static_cast<int>(total);
        total += subtrees[i].nodes.size();
    }
    const auto root = static_cast<int>(nodes.size());
    if (root + total > kernel::BVH_MOST_NODES) throw InputError("the scene has too many shapes for its trees");
    if (root + total > nodes.capacity()) nodes.reserve(std::max(root + total, 2 * nodes.size()));
    const auto append = [&](std::vector<DraftNode> part) {  // NOLINT(performance-unnecessary-value-param): frees it
        const auto offset = static_cast<int>(nodes.size());
        for (auto& [node, sizes] : part) {
            for (int place = 0; place < branching; ++place) {
                int& child = node.children[place];
                child = sizes[place] > 0 ? make_leaf(items.subspan(child, sizes[place])) : child + offset;
            }
            nodes.push_back(node);
        }
    };
    append(std::move(top.nodes));
    for (Builder& subtree : subtrees) append(std::move(subtree.nodes));
    return root;
}

double steps_of_dearest_ray(std::span<const kernel::BvhNode> nodes, int root,
                            const std::function<double(int leaf)>& steps_in_leaf) {
    double most = 0;
    const std::function<double(const kernel::BvhNode&)> steps_in = [&](const kernel::BvhNode& node) {
        const double area = Box{glm::vec3(0), 255.0F * glm::make_vec3(node.step)}.half_area();
        double steps = 1;
        for (int place = 0; place < branching; ++place) {
            const bool is_leaf = (node.leaves >> place & 1) != 0;
            if (!is_leaf && (node.branches >> place & 1) == 0) continue;
            const double own_area = box_of_child(node, place).half_area();
            const double own = is_leaf ? steps_in_leaf(node.children[place]) : steps_in(nodes[node.children[place]]);
            most = std::max(most, own);
            steps += (own_area < area ? own_area / area : 1) * own;
        }
        return steps;
    };
    const double whole = steps_in(nodes[root]);
    return std::max(most, whole);
}

}  // namespace ibl
