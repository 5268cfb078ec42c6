#include "compare/flip/flip.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "compare/flip/flip_filters.hpp"
#include "core/parallel.hpp"
#include "core/quick_math.hpp"
#include "ibl/compare.hpp"

namespace ibl {
namespace {

// Colour. These are called for every pixel and exposure, so they have no branch that a vector unit cannot take.

struct FlipColor {
    float x, y, z;
};

inline float saturated(float value) { return std::min(std::max(value, 0.0F), 1.0F); }

/// From linear Rec. 709 to XYZ in which white is (1, 1, 1), and back.
inline FlipColor relative_xyz(float r, float g, float b) {
    return {0.4338946F * r + 0.3762425F * g + 0.1898629F * b, 0.2126368F * r + 0.7151830F * g + 0.0721802F * b,
            0.0177524F * r + 0.1094656F * g + 0.8727820F * b};
}

inline FlipColor within_gamut(const FlipColor& c) {
    return relative_xyz(saturated(3.0803420F * c.x - 1.5373989F * c.y - 0.5429430F * c.z),
                        saturated(-0.9211785F * c.x + 1.8759301F * c.y + 0.0452484F * c.z),
                        saturated(0.0528813F * c.x - 0.2040112F * c.y + 1.1511299F * c.z));
}

inline float lab_curve(float value) {
    constexpr float knee = 6.0F / 29;
    return value > knee * knee * knee ? quick_cbrt(value) : value * (1 / (3 * knee * knee)) + 4.0F / 29;
}

/// CIELAB with the Hunt effect: the darker a colour, the less its hue shows.
inline FlipColor hunt_lab(const FlipColor& xyz) {
    const float y = lab_curve(xyz.y);
    const float lightness = 116 * y - 16;
    return {lightness, 5 * lightness * (lab_curve(xyz.x) - y), 2 * lightness * (y - lab_curve(xyz.z))};
}

inline float plane_length(float x, float y) { return std::sqrt(x * x + y * y); }

/// The HyAB distance, which suits large differences, compressed.
inline float color_distance(const FlipColor& one, const FlipColor& other) {
    return quick_pow(std::abs(one.x - other.x) + plane_length(one.y - other.y, one.z - other.z), 0.7F);
}

/// Narkowicz's fit of the ACES curve, (a x² + b x) / (c x² + d x + e), with its factor of 0.6 on x.
struct FlipToneCurve {
    static constexpr float a = 0.6F * 0.6F * 2.51F;
    static constexpr float b = 0.6F * 0.03F;
    static constexpr float c = 0.6F * 0.6F * 2.43F;
    static constexpr float d = 0.6F * 0.59F;
    static constexpr float e = 0.14F;

    static float shown(float light) {
        constexpr float flat_beyond = 1e9;  // whose square is still a float
        const float x = std::min(std::max(light, -flat_beyond), flat_beyond);
        return (a * x + b) * x / ((c * x + d) * x + e);
    }

    static float light_shown_as(float level) {
        const float vertex = -0.5F * ((b - level * d) / (a - level * c));
        return vertex + std::sqrt(vertex * vertex + level * e / (a - level * c));
    }
};

// Tiles. One is taken through all exposures while it is in the cache, and no filtered image is ever whole.

constexpr int flip_tile_side = 128;
constexpr int flip_margin = FlipFilters::reach;
constexpr int flip_padded_side = flip_tile_side + 2 * flip_margin;

/// How one of the two images looks within a tile.
class FlipView {
public:
    using Row = std::array<float, flip_tile_side>;

    struct Looks {
        Row lightness, a, b;
        Row edge, point;
    };

    /// Beyond the image its border goes on.
    void load(const Image& image, const PixelRegion& tile, bool divides_by_alpha) {
        width_ = tile.width;
        height_ = tile.height;
        for (int y = 0; y < height_ + 2 * flip_margin; ++y) {
            const std::size_t row = std::clamp(tile.y + y - flip_margin, 0, image.height - 1);
            for (int x = 0; x < width_ + 2 * flip_margin; ++x) {
                const std::size_t pixel = row * image.width + std::clamp(tile.x + x - flip_margin, 0, image.width - 1);
                const float alpha = divides_by_alpha ? image.opacity(pixel) : 1;
                const Color color = alpha > 0 && alpha < 1 ? image.color(pixel) / alpha : image.color(pixel);
                for (int c = 0; c < 3; ++c) rgb_[y][c][x] = color[c];
            }
        }
    }

    bool has_the_pixels_of(const FlipView& other) const {
        for (int y = 0; y < height_ + 2 * flip_margin; ++y) {
            for (int c = 0; c < 3; ++c) {
                const float* row = rgb_[y][c].data();
                if (!std::equal(row, row + width_ + std::ptrdiff_t{2} * flip_margin, other.rgb_[y][c].data()))
                    return false;
            }
        }
        return true;
    }

    /// Without an exposure the colours are ready for the screen.
    void filter_rows(const FlipFilters& filters, std::optional<float> exposure) {
        for (int y = 0; y < height_ + 2 * flip_margin; ++y) {
            const auto [grey, red_green, blue_yellow] =
                exposure ? opponents(y, [factor = *exposure](float v) { return FlipToneCurve::shown(factor * v); })
                         : opponents(y, [](float v) { return v; });
            const auto along = [&](const auto& filter, const PaddedRow& from, Plane& to) {
                filter.apply(&from[flip_margin], 1, width_, &to[y * plane_step]);
            };
            along(filters.achromatic, grey, grey_);
            along(filters.red_green, red_green, red_green_);
            along(filters.blue_yellow_wide, blue_yellow, wide_);
            along(filters.blue_yellow_narrow, blue_yellow, narrow_);
            along(filters.smooth, grey, smooth_);
            along(filters.slope, grey, slope_);
            along(filters.curvature, grey, curvature_);
        }
    }

    /// Ends the filtering, for one row of the tile.
    Looks looks(const FlipFilters& filters, int y) const {
        const auto down = [&](const auto& filter, const Plane& from) {
            Row row;
            filter.apply(&from[(y + flip_margin) * plane_step], plane_step, width_, row.data());
            return row;
        };
        const Row grey = down(filters.achromatic, grey_);
        const Row red_green = down(filters.red_green, red_green_);
        const Row wide = down(filters.blue_yellow_wide, wide_);
        const Row narrow = down(filters.blue_yellow_narrow, narrow_);
        const Row slope_x = down(filters.smooth, slope_);
        const Row slope_y = down(filters.slope, smooth_);
        const Row curvature_x = down(filters.smooth, curvature_);
        const Row curvature_y = down(filters.curvature, smooth_);
        Looks looks;
        for (int x = 0; x < width_; ++x) {
            const float blue_yellow = narrow[x] + filters.wide_share * (wide[x] - narrow[x]);
            const FlipColor lab = hunt_lab(within_gamut({grey[x] + red_green[x], grey[x], grey[x] - blue_yellow}));
            looks.lightness[x] = lab.x;
            looks.a[x] = lab.y;
            looks.b[x] = lab.z;
            looks.edge[x] = plane_length(slope_x[x], slope_y[x]);
            looks.point[x] = plane_length(curvature_x[x], curvature_y[x]);
        }
        return looks;
    }

private:
    // A step that is a power of two would put a column's values in few sets of the cache.
    static constexpr std::ptrdiff_t plane_step = flip_tile_side + 16;
    using PaddedRow = std::array<float, flip_padded_side>;
    using Plane = std::array<float, flip_padded_side * plane_step>;

    /// The opponent channels YCxCz, less their scales: the filters are linear, so those would only be undone.
    template <class Curve>
    std::array<PaddedRow, 3> opponents(int y, Curve curve) const {
        const auto& [r, g, b] = rgb_[y];
        std::array<PaddedRow, 3> rows;
        for (int x = 0; x < width_ + 2 * flip_margin; ++x) {
            const FlipColor xyz = relative_xyz(saturated(curve(r[x])), saturated(curve(g[x])), saturated(curve(b[x])));
            rows[0][x] = xyz.y;
            rows[1][x] = xyz.x - xyz.y;
            rows[2][x] = xyz.y - xyz.z;
        }
        return rows;
    }

    int width_ = 0;
    int height_ = 0;
    std::array<std::array<PaddedRow, 3>, flip_padded_side> rgb_;
    Plane grey_, red_green_, wide_, narrow_, smooth_, slope_, curvature_;  ///< filtered along rows
};

/// Raises each of `errors` to that between two rows: their difference in colour, enlarged by any in edges or points.
void raise_flip_errors(const FlipView::Looks& one, const FlipView::Looks& other, int count, float* errors) {
    // The distances up to 40 % of that from green to blue get 95 % of the scale.
    const float farthest = color_distance(hunt_lab(relative_xyz(0, 1, 0)), hunt_lab(relative_xyz(0, 0, 1)));
    constexpr float knee = 0.4F;
    constexpr float at_knee = 0.95F;
    for (int x = 0; x < count; ++x) {
        const float distance =
            color_distance({one.lightness[x], one.a[x], one.b[x]}, {other.lightness[x], other.a[x], other.b[x]}) *
            (1 / farthest);
        const float color =
            std::min(distance * (at_knee / knee), at_knee + (distance - knee) * ((1 - at_knee) / (1 - knee)));
        const float features = std::max(std::abs(one.edge[x] - other.edge[x]), std::abs(one.point[x] - other.point[x]));
        const float error = quick_pow(color, 1 - std::sqrt(features * (1 / std::numbers::sqrt2_v<float>)));
        errors[x] = std::max(errors[x], std::min(error, 1.0F));
    }
}

std::vector<float> largest_flip(const Image& image, const Image& golden,
                                const std::vector<std::optional<float>>& exposures, bool divides_by_alpha) {
    const FlipFilters filters;
    std::vector<float> errors(image.pixel_count());
    const std::size_t columns = (image.width + flip_tile_side - 1) / flip_tile_side;
    const std::size_t rows = (image.height + flip_tile_side - 1) / flip_tile_side;
    parallel_for(columns * rows, 1, [&](std::size_t index, std::size_t /*end*/) {
        const int left = static_cast<int>(index % columns) * flip_tile_side;
        const int top = static_cast<int>(index / columns) * flip_tile_side;
        const PixelRegion tile{left, top, std::min(flip_tile_side, image.width - left),
                               std::min(flip_tile_side, image.height - top)};
        BulkVector<FlipView> views(2);
        views[0].load(image, tile, divides_by_alpha);
        views[1].load(golden, tile, divides_by_alpha);
        if (views[0].has_the_pixels_of(views[1])) return;
        for (const std::optional<float> exposure : exposures) {
            for (FlipView& view : views) view.filter_rows(filters, exposure);
            for (int y = 0; y < tile.height; ++y) {
                raise_flip_errors(views[0].looks(filters, y), views[1].looks(filters, y), tile.width,
                                  &errors[static_cast<std::size_t>(top + y) * image.width + left]);
            }
        }
    });
    return errors;
}

}  // namespace

std::vector<float> ldr_flip(const Image& image, const Image& golden) {
    return largest_flip(image, golden, {std::nullopt}, true);
}

std::vector<float> flip_exposures(std::vector<float> luminances) {
    constexpr float black = 1e-30F;
    if (luminances.empty()) return {};
    const float brightest = std::min(std::ranges::max(luminances), std::numeric_limits<float>::max());
    if (brightest < black) return {};
    const auto middle = luminances.begin() + std::ssize(luminances) / 2;
    std::ranges::nth_element(luminances, middle);
    const float median = std::min(std::max(*middle, std::numeric_limits<float>::epsilon()), brightest);

    const float nearly_white = FlipToneCurve::light_shown_as(0.85F);
    const float first = std::log2(nearly_white / brightest);
    const float stops = std::log2(nearly_white / median) - first;
    const int count = std::max(2, static_cast<int>(std::ceil(stops)));
    std::vector<float> exposures(count);
    for (int i = 0; i < count; ++i) exposures[i] = std::exp2(first + stops * i / (count - 1));
    return exposures;
}

std::vector<float> hdr_flip(const Image& image, const Image& golden, std::span<const float> exposures) {
    return largest_flip(image, golden, {exposures.begin(), exposures.end()}, false);
}

}  // namespace ibl
