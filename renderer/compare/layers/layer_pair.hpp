#pragma once

#include <optional>
#include <vector>

#include "compare/image_pair.hpp"

namespace ibl {

/// One channel of a layer in both images.
struct ChannelPair {
    const ImagePair& pair;
    std::vector<float> image;
    std::vector<float> golden;
    bool has_halves = false;  ///< either may have been rounded to half floats

    int width() const { return pair.image.width; }
    int height() const { return pair.image.height; }
    std::size_t index(int x, int y) const { return pixel_at(pair.image, x, y); }
    bool counts(int x, int y) const {
        return x >= 0 && x < width() && y >= 0 && y < height() && pair.counts(index(x, y));
    }

    /// Calls `visit(x, y)` for those of the 3 × 3 pixels around a place that count.
    template <class Visit>
    void for_each_around(int x, int y, Visit visit) const {
        for (int row = y - 1; row <= y + 1; ++row) {
            for (int column = x - 1; column <= x + 1; ++column) {
                if (counts(column, row)) visit(column, row);
            }
        }
    }

    /// The least and the greatest of `values` there.
    std::pair<float, float> bounds_around(const std::vector<float>& values, int x, int y) const {
        float low = values[index(x, y)];
        float high = low;
        for_each_around(x, y, [&](int column, int row) {
            low = std::min(low, values[index(column, row)]);
            high = std::max(high, values[index(column, row)]);
        });
        return {low, high};
    }
};

/// For each pixel, 1 if it has changed.
using ChangeMarks = std::vector<std::uint8_t>;

/// How the two were made, as far as their headers say.
struct Origins {
    std::optional<Provenance> image;
    std::optional<Provenance> golden;

    bool both_ours() const { return image && golden; }
    bool other_devices() const { return image && golden && image->device != golden->device; }
};

// Layers from one ray through the pixel's centre, which no seed changes. All values are finite.
void mark_changed_labels(const ChannelPair& labels, const Origins& origins, ChangeMarks& marks);
/// Of one over the depth, which is 0 on a miss and changes evenly over a plane, right up to its horizon.
void mark_changed_nearness(const ChannelPair& nearness, const Origins& origins, ChangeMarks& marks);

/// For a mean over the pixel. `span` is the most by which two samples can differ, where that is known.
void mark_changed_means(const ChannelPair& means, std::optional<double> span, const Origins& origins,
                        ChangeMarks& marks);

}  // namespace ibl
