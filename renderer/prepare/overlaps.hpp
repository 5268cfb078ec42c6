#pragma once

#include <algorithm>
#include <cstddef>

namespace ibl {

/// Calls `visit(index, from, to)` for each of `fine` equal steps from 0 to 1 that overlaps step `coarse_index` of
/// `coarse`.
template <class Visitor>
void for_each_overlap(std::size_t coarse_index, int coarse, int fine, const Visitor& visit) {
    const double begin = static_cast<double>(coarse_index) / coarse;
    const double end = static_cast<double>(coarse_index + 1) / coarse;
    for (std::size_t i = coarse_index * fine / coarse; i * coarse < (coarse_index + 1) * fine; ++i) {
        visit(i, std::max(begin, static_cast<double>(i) / fine), std::min(end, static_cast<double>(i + 1) / fine));
    }
}

}  // namespace ibl
