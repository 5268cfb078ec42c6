// Depth and labels come from one ray, so only rounding moves them. On an edge, rounding picks the side.

#include <limits>

#include "compare/layers/layer_pair.hpp"

namespace ibl {
namespace {

constexpr float half_step = 1.0F / 1024;  // between half floats, relative to their value
constexpr float depth_rounding = 1e-4F;   // relative
constexpr float ray_rounding = 0.01F;     // in pixels: how far arithmetic may move a ray over a surface
constexpr float edge_slopes = 8;          // a smooth surface spans at most four times its slope in 3 × 3 pixels
constexpr std::size_t pixels_for_a_speck = 10'000;

enum class PointChange : std::uint8_t { none, across_edge, other };

/// A pixel or two that fall across an edge are luck, and a row of them is an edge that moved. Another device may also
/// tip a whole edge that runs through the pixels' centres, and now and then miss a wire that is thinner than a pixel.
template <class Classify>
void mark_points(const ChannelPair& values, const Origins& origins, bool edges_are_free, Classify classify,
                 ChangeMarks& marks) {
    std::vector<PointChange> changes(marks.size());
    for (int y = 0; y < values.height(); ++y) {
        for (int x = 0; x < values.width(); ++x) {
            const std::size_t pixel = values.index(x, y);
            if (values.image[pixel] != values.golden[pixel]) changes[pixel] = classify(x, y);
        }
    }
    std::vector<std::size_t> specks;
    for (int y = 0; y < values.height(); ++y) {
        for (int x = 0; x < values.width(); ++x) {
            const std::size_t pixel = values.index(x, y);
            if (changes[pixel] == PointChange::none) continue;
            int cluster = 0;
            values.for_each_around(x, y, [&](int column, int row) {
                cluster += changes[values.index(column, row)] != PointChange::none ? 1 : 0;
            });
            if (changes[pixel] == PointChange::across_edge && (edges_are_free || cluster <= 2)) continue;
            if (cluster == 1) {
                specks.push_back(pixel);
            } else {
                marks[pixel] = 1;
            }
        }
    }
    if (origins.other_devices() && specks.size() <= values.pair.counted_pixels() / pixels_for_a_speck) return;
    for (const std::size_t pixel : specks) marks[pixel] = 1;
}

/// The change from pixel to pixel. Along each axis the gentler side counts, so that an edge does not.
float slope_at(const ChannelPair& layer, const std::vector<float>& values, int x, int y) {
    float slope = 0;
    for (const glm::ivec2 axis : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
        std::optional<float> gentlest;
        for (const glm::ivec2 next : {glm::ivec2(x, y) - axis, glm::ivec2(x, y) + axis}) {
            if (!layer.counts(next.x, next.y)) continue;
            const float step = std::abs(values[layer.index(next.x, next.y)] - values[layer.index(x, y)]);
            gentlest = std::min(gentlest.value_or(step), step);
        }
        slope = std::max(slope, gentlest.value_or(0));
    }
    return slope;
}

/// Whether `values` have an edge at this place, with `wanted` between its two sides.
bool edge_spans(const ChannelPair& layer, const std::vector<float>& values, int x, int y, float wanted,
                float rounding) {
    float calmest = std::numeric_limits<float>::infinity();
    layer.for_each_around(
        x, y, [&](int column, int row) { calmest = std::min(calmest, slope_at(layer, values, column, row)); });
    const auto [low, high] = layer.bounds_around(values, x, y);
    // The near side goes on for another pixel, at a slope that is not known.
    const float beyond = rounding + (high - low) / 2;
    return high - low > edge_slopes * calmest + rounding && wanted >= low - beyond && wanted <= high + beyond;
}

}  // namespace

void mark_changed_labels(const ChannelPair& labels, const Origins& origins, ChangeMarks& marks) {
    const auto same = [&](float a, float b) {
        const float larger = std::max(std::abs(a), std::abs(b));
        return std::abs(a - b) <= (labels.has_halves ? half_step / 2 * larger : 0);
    };
    const auto occurs = [&](float label, const std::vector<float>& values, int x, int y) {
        bool found = false;
        labels.for_each_around(
            x, y, [&](int column, int row) { found = found || same(label, values[labels.index(column, row)]); });
        return found;
    };
    const auto classify = [&](int x, int y) {
        const float found = labels.image[labels.index(x, y)];
        const float wanted = labels.golden[labels.index(x, y)];
        if (same(found, wanted)) return PointChange::none;
        return occurs(found, labels.golden, x, y) && occurs(wanted, labels.image, x, y) ? PointChange::across_edge
                                                                                        : PointChange::other;
    };
    mark_points(labels, origins, origins.other_devices(), classify, marks);
}

void mark_changed_nearness(const ChannelPair& nearness, const Origins& origins, ChangeMarks& marks) {
    const auto classify = [&](int x, int y) {
        const float found = nearness.image[nearness.index(x, y)];
        const float wanted = nearness.golden[nearness.index(x, y)];
        const float slope =
            std::min(slope_at(nearness, nearness.image, x, y), slope_at(nearness, nearness.golden, x, y));
        const float rounding =
            (nearness.has_halves ? half_step : depth_rounding) * std::max(std::abs(found), std::abs(wanted)) +
            ray_rounding * slope;
        if (std::abs(found - wanted) <= rounding) return PointChange::none;
        return edge_spans(nearness, nearness.golden, x, y, found, rounding) &&
                       edge_spans(nearness, nearness.image, x, y, wanted, rounding)
                   ? PointChange::across_edge
                   : PointChange::other;
    };
    // Another renderer may blend depths across an edge, and differently with each seed.
    mark_points(nearness, origins, origins.other_devices() || !origins.both_ours(), classify, marks);
}

}  // namespace ibl
