#include <limits>

#include <glm/common.hpp>

#include "compare/picture/change_scale.hpp"
#include "core/parallel.hpp"

namespace ibl {
namespace {

constexpr Paint outside_paint{0, 204, 204};
constexpr Paint box_paint{60, 255, 90};
constexpr float brightest_backdrop = 120;
constexpr float faintest_failure = 0.15F;  // a position on the scale
constexpr float tolerated_opacity = 0.3F;
constexpr double largest_legend = 0.2;  // as a share of the picture

/// A rectangle of pixels, up to but without `to`.
struct Area {
    glm::ivec2 from{0};
    glm::ivec2 to{0};

    Area grown(glm::ivec2 margin) const { return {from - margin, to + margin}; }
    Area within(const Area& other) const { return {glm::max(from, other.from), glm::min(to, other.to)}; }
    glm::ivec2 size() const { return glm::max(to - from, 0); }
    double pixels() const { return 1.0 * size().x * size().y; }
    bool holds(int x, int y) const { return x >= from.x && x < to.x && y >= from.y && y < to.y; }
};

/// The luminance that is shown as middle grey, so that a dark golden is as legible as a bright one.
float key_of(const std::vector<float>& backdrop) {
    double logarithms = 0;
    double count = 0;
    for (const float light : backdrop) {
        if (light == 0) continue;
        logarithms += std::log(light);
        ++count;
    }
    return static_cast<float>(std::exp(logarithms / std::max(count, 1.0)));
}

Paint dimmed(float light) { return Paint(brightest_backdrop * linear_to_srgb(1 - 1 / (1 + light / 3))); }

/// `position` is on the scale. Stripes let a second thing show in the same place.
Paint paint_finding(Finding finding, float position, const Paint& backdrop, bool on_stripe) {
    switch (finding) {
    case Finding::measured:
        break;
    case Finding::tolerated:
        return glm::mix(backdrop, ChangeScale::paint_at(position, backdrop), tolerated_opacity);
    case Finding::failed:
        position = std::copysign(std::max(std::abs(position), faintest_failure), position);
        break;
    case Finding::in_layer:
        if (on_stripe || std::abs(position) < faintest_failure) return layer_paint;
        break;
    case Finding::left_out:
        return on_stripe ? Paint(56) : backdrop / 4.0F;
    case Finding::non_finite:
        return paints::magenta;
    case Finding::outside:
        return outside_paint;
    }
    return ChangeScale::paint_at(position, backdrop);
}

DisplayImage paint_changes(const ChangeMap& map, const ChangeScale& scale, int dot) {
    DisplayImage picture{.width = map.width, .height = map.height};
    picture.rgba.resize(4 * map.changes.size());
    const float key = key_of(map.backdrop);
    parallel_for(map.height, 16, [&](std::size_t begin, std::size_t end) {
        for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
            for (int x = 0; x < map.width; ++x) {
                const std::size_t pixel = map.index(x, y);
                const Paint paint = paint_finding(map.findings[pixel], scale.position_of(map.changes[pixel]),
                                                  dimmed(map.backdrop[pixel] / key), (x / dot + y / dot) % 6 == 0);
                fill(picture, {x, y}, {x + 1, y + 1}, glm::round(paint));
            }
        }
    });
    return picture;
}

/// Colour counts most, and then the golden's detail.
double interest_of(const DisplayImage& picture, const Area& area) {
    double sum = 0;
    for (int y = area.from.y; y < area.to.y; ++y) {
        for (int x = area.from.x + 1; x < area.to.x; ++x) {
            const std::size_t at = 4 * (static_cast<std::size_t>(y) * picture.width + x);
            const auto [least, most] = std::minmax({picture.rgba[at], picture.rgba[at + 1], picture.rgba[at + 2]});
            sum += 100.0 * (most - least) + std::abs(picture.rgba[at] - picture.rgba[at - 4]);
        }
    }
    return sum;
}

/// At the picture's top or bottom, on the grid of dots, where it hides least. Nothing if the picture is too small for
/// it.
std::optional<Area> place_legend(const DisplayImage& picture, glm::ivec2 dots, int dot, const Area& boxed) {
    const glm::ivec2 room = glm::ivec2(picture.width, picture.height) / dot - dots;
    const double area = Area{{0, 0}, dot * dots}.pixels();
    if (room.x < 0 || room.y < 0 || area > largest_legend * picture.width * picture.height) return std::nullopt;

    std::optional<Area> best;
    double least = std::numeric_limits<double>::infinity();
    for (const glm::ivec2 halves : {glm::ivec2(0, 2), {2, 2}, {0, 0}, {2, 0}, {1, 2}, {1, 0}}) {
        const glm::ivec2 corner = room * halves / 2;
        const Area place{dot * corner, dot * (corner + dots)};
        // To hide all that was reported, however small, is as bad as to hide nothing but colour.
        const double hidden = place.within(boxed).pixels() / std::max(boxed.pixels(), 1.0);
        const double cost = interest_of(picture, place) + 100 * 255 * hidden * area;
        if (cost >= least) continue;
        least = cost;
        best = place;
    }
    return best;
}

/// A line with a dark edge, clear of the region, and large enough to be found. Where the picture ends it moves in,
/// but hides no fault and nothing of a small region.
void draw_box(DisplayImage& picture, const ChangeMap& map, const Area& region, int dot) {
    const glm::ivec2 margin = glm::max((12 * dot - region.size()) / 2, 2 * dot);
    const Area whole{{0, 0}, {picture.width, picture.height}};
    const Area line = region.grown(margin).within(whole);
    if (line.pixels() == 0) return;  // a data window may overhang the picture
    const Area inside = line.grown(glm::ivec2(-dot));
    const Area edge = line.grown(glm::ivec2(dot)).within(whole);
    const bool is_small = std::min(region.size().x, region.size().y) < 12 * dot;
    for (int y = edge.from.y; y < edge.to.y; ++y) {
        for (int x = edge.from.x; x < edge.to.x; ++x) {
            if (inside.holds(x, y) || map.findings[map.index(x, y)] == Finding::non_finite) continue;
            if (region.holds(x, y) && is_small) continue;
            fill(picture, {x, y}, {x + 1, y + 1}, line.holds(x, y) ? box_paint : paints::black);
        }
    }
}

}  // namespace

DisplayImage draw_difference(const Image& image, const Image& golden, const CompareOptions& options,
                             const Comparison& comparison) {
    const ChangeMap map = map_change(image, golden, options, comparison);
    const int dot = preview_factor({.width = map.width, .height = map.height});
    const ChangeScale scale(map, dot);
    DisplayImage picture = paint_changes(map, scale, dot);

    const PixelRegion region = map.region.value_or(PixelRegion{});
    const Area boxed{{region.x, region.y}, {region.x + region.width, region.y + region.height}};
    const std::optional<Area> legend = place_legend(picture, scale.legend_size(), dot, boxed);
    if (map.region) draw_box(picture, map, boxed, dot);
    if (legend) scale.draw_legend(picture, legend->from);
    return picture;
}

}  // namespace ibl
