#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <queue>
#include <utility>
#include <vector>

// Cuts a domain into regions within which a function is about even, and shares a number of samples' slots among them.
//
// A Region has a `weight`: the root mean square of the function times the region's size, which is the share of the
// samples that gives the least variance. Its `waste()` is what splitting it could save: the weight less the integral.
namespace ibl {

/// From the integrals of the function and of its square. Only rounding could put it below the first.
inline double region_weight(double size, double integral, double integral_of_square) {
    return std::max(std::sqrt(size * integral_of_square), integral);
}

/// Halves the most wasteful region again and again. Returns the leaves in the tree's order.
template <class Region, class Halve>
std::vector<Region> cut_into_even_regions(const Region& whole, std::size_t slots, const Halve& halve) {
    // Every region gets a slot, however dark, so a split must save about as much as a slot is worth.
    const double least_waste = 0.6 / static_cast<double>(slots);
    std::vector<Region> tree{whole};
    std::vector<std::size_t> first_child{0};
    std::priority_queue<std::pair<double, std::size_t>> by_waste;
    by_waste.emplace(whole.waste(), 0);
    for (double total = whole.weight; tree.size() < slots && by_waste.top().first > least_waste * total;) {
        const std::size_t index = by_waste.top().second;
        by_waste.pop();
        first_child[index] = tree.size();
        total -= tree[index].weight;
        for (const Region& half : halve(tree[index])) {
            by_waste.emplace(half.waste(), tree.size());
            tree.push_back(half);
            first_child.push_back(0);
            total += half.weight;
        }
    }

    std::vector<Region> leaves;
    for (std::vector<std::size_t> stack{0}; !stack.empty();) {
        const std::size_t index = stack.back();
        stack.pop_back();
        if (first_child[index] == 0) {
            leaves.push_back(tree[index]);
        } else {
            stack.insert(stack.end(), {first_child[index] + 1, first_child[index]});
        }
    }
    return leaves;
}

/// How many slots each region gets. It adds weight^2 / slots to the variance, so each further slot goes where it takes
/// the most off that.
template <class Region>
std::vector<std::size_t> share_out_slots(const std::vector<Region>& regions, std::size_t slots) {
    std::vector<std::size_t> counts(regions.size(), 1);
    const auto claim = [&](std::size_t i) {
        return std::pair{regions[i].weight * regions[i].weight / static_cast<double>(counts[i] * (counts[i] + 1)), i};
    };
    std::priority_queue<std::pair<double, std::size_t>> by_gain;
    for (std::size_t i = 0; i < regions.size(); ++i) by_gain.push(claim(i));
    for (std::size_t given = regions.size(); given < slots; ++given) {
        const std::size_t winner = by_gain.top().second;
        by_gain.pop();
        ++counts[winner];
        by_gain.push(claim(winner));
    }
    return counts;
}

}  // namespace ibl
