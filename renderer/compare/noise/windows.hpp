#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "ibl/picture.hpp"

namespace ibl {

/// Sums over square blocks of an image's pixels, from which those over overlapping windows are made.
template <class Sum>
struct Blocks {
    int width = 0;  ///< of the image
    int height = 0;
    int size = 1;
    std::vector<Sum> sums;

    int columns() const { return (width + size - 1) / size; }
    int rows() const { return (height + size - 1) / size; }

    Sum window(int column, int row, int span) const {
        const int across = columns();
        const int bottom = std::min(row + span, rows());
        Sum sum;
        for (int y = row; y < bottom; ++y) {
            for (int x = column; x < std::min(column + span, across); ++x)
                sum +=
                    sums[static_cast<std::size_t>(y) * static_cast<std::size_t>(across) + static_cast<std::size_t>(x)];
        }
        return sum;
    }

    Blocks doubled() const {
        Blocks larger{width, height, 2 * size, {}};
        for (int row = 0; row < rows(); row += 2) {
            for (int column = 0; column < columns(); column += 2) larger.sums.push_back(window(column, row, 2));
        }
        return larger;
    }

    /// Windows of `span` blocks start at every block.
    int windows_across(int span) const { return std::max(columns() - span + 1, 1); }
    int windows_down(int span) const { return std::max(rows() - span + 1, 1); }
    double windows(int span) const { return static_cast<double>(windows_across(span)) * windows_down(span); }

    /// Calls `visit(its pixels, its sum)`.
    template <class Visit>
    void for_each_window(int span, const Visit& visit) const {
        for (int row = 0; row < windows_down(span); ++row) {
            for (int column = 0; column < windows_across(span); ++column) {
                const int x = column * size;
                const int y = row * size;
                visit(PixelRegion{x, y, std::min(span * size, width - x), std::min(span * size, height - y)},
                      window(column, row, span));
            }
        }
    }
};

/// Calls `visit(blocks, span)` for windows of 8, 12, 16, 24 pixels and so on, up to the whole image.
template <class Sum, class Visit>
void for_each_wide_size(Blocks<Sum> blocks, const Visit& visit) {
    while (true) {
        blocks = blocks.doubled();
        for (const int span : {4, 6}) {
            visit(blocks, span);
            if (blocks.windows(span) == 1) return;
        }
    }
}

}  // namespace ibl
