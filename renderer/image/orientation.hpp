#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "core/bulk_vector.hpp"
#include "core/parallel.hpp"
#include "image/image.hpp"

namespace ibl {

/// How stored pixels lie, as TIFF and EXIF number it from 1 to 8. Any other number means upright, as 1 does.
struct Orientation {
    int number = 1;

    bool is_upright() const { return number < 2 || number > 8; }
    bool swaps_sides() const { return number >= 5 && number <= 8; }
    bool reverses_columns() const { return number == 2 || number == 3 || number == 7 || number == 8; }
    bool reverses_rows() const { return number == 3 || number == 4 || number == 6 || number == 7; }
};

/// `exif` may start with JPEG's `Exif\0\0`. Damaged data means upright, as it does to a viewer.
Orientation exif_orientation(std::string_view exif);

/// `values` holds the same number of values, or none, for each of `width` x `height` stored pixels.
template <class Value>
void turn_upright(BulkVector<Value>& values, std::size_t width, std::size_t height, Orientation orientation) {
    if (orientation.is_upright()) return;
    const std::size_t stride = values.size() / (width * height);
    BulkVector<Value> turned(values.size());
    parallel_for(height, 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            const std::size_t row = orientation.reverses_rows() ? height - 1 - y : y;
            for (std::size_t x = 0; x < width; ++x) {
                const std::size_t column = orientation.reverses_columns() ? width - 1 - x : x;
                const std::size_t place = orientation.swaps_sides() ? column * height + row : row * width + column;
                std::copy_n(values.data() + stride * (y * width + x), stride, turned.data() + stride * place);
            }
        }
    });
    values = std::move(turned);
}

/// For an image without layers.
void turn_upright(Image& image, Orientation orientation);

}  // namespace ibl
