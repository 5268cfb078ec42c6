#include "prepare/map_slots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "prepare/even_cut.hpp"

namespace ibl {
namespace {

struct Rectangle {
    glm::dvec2 low;
    glm::dvec2 high;

    glm::dvec2 size() const { return high - low; }
    /// 0 for u, which spans twice the angle of v.
    int longer_axis() const { return 2 * size().x >= size().y ? 0 : 1; }
};

struct Region {
    CellRange cells;
    Rectangle uv;
    double weight = 0;
    double integral = 0;

    bool is_one_cell() const { return cells.end - cells.first == glm::ivec2(1); }

    /// Too wide a region is split in any case, since no one direction could tell whether a surface faces it.
    double waste() const {
        if (is_one_cell() || integral == 0) return 0;
        return uv.size().x > 0.07 || uv.size().y > 0.14 ? std::numeric_limits<double>::infinity() : weight - integral;
    }
};

Region make_region(const MapImportance& importance, const CellRange& cells) {
    const Rectangle uv{importance.corner_uv(cells.first), importance.corner_uv(cells.end)};
    const glm::dvec2 moments = importance.moments(cells);
    return {cells, uv, region_weight(uv.size().x * uv.size().y, moments.x, moments.y), moments.x};
}

/// Across the longer side, unless the other cut saves clearly more, as it does along a thin strip of light.
std::array<Region, 2> best_halves(const MapImportance& importance, const Region& region) {
    const glm::ivec2 extent = region.cells.end - region.cells.first;
    const auto halves_along = [&](int axis) {
        std::array halves{region.cells, region.cells};
        halves[0].end[axis] = halves[1].first[axis] = region.cells.first[axis] + extent[axis] / 2;
        return std::array{make_region(importance, halves[0]), make_region(importance, halves[1])};
    };
    const int longer = region.uv.longer_axis();
    if (extent[longer] == 1) return halves_along(1 - longer);
    const std::array<Region, 2> usual = halves_along(longer);
    if (extent[1 - longer] == 1 || std::isinf(region.waste())) return usual;
    const std::array<Region, 2> other = halves_along(1 - longer);
    return other[0].weight + other[1].weight < 0.95 * (usual[0].weight + usual[1].weight) ? other : usual;
}

/// How far along `axis` the given share of the rectangle's importance lies.
double balanced_cut(const MapImportance& importance, const Rectangle& area, int axis, double share) {
    constexpr int strips = 4;
    std::array<double, strips> weights{};
    double total = 0;
    for (int strip = 0; strip < strips; ++strip) {
        for (const double across : {0.25, 0.75}) {
            glm::dvec2 within(across);
            within[axis] = (strip + 0.5) / strips;
            weights[strip] += importance.at(area.low + within * area.size());
        }
        total += weights[strip];
    }
    if (total == 0) return share;
    // The probes may miss a bright texel, so every strip keeps some weight.
    constexpr double reserve = 0.1;
    for (int strip = 0; strip < strips; ++strip) {
        const double weight = (1 - reserve) * weights[strip] / total + reserve / strips;
        if (share <= weight) return (strip + share / weight) / strips;
        share -= weight;
    }
    return 1;
}

/// With `detailed`, the cuts follow the texels inside one cell, which at a sun's edge differ widely.
void fill_slots(const MapImportance& importance, const Rectangle& area, bool detailed, std::span<MapSlot> slots) {
    if (slots.size() == 1) {
        // The corners are rounded, not the size, so that slots neither overlap nor leave gaps.
        const glm::dvec2 texels = importance.texels();
        const glm::vec2 low = area.low * texels;
        slots[0].texels = {low, glm::vec2(area.high * texels) - low};
        return;
    }
    const std::size_t first_count = slots.size() / 2;
    const double share = static_cast<double>(first_count) / static_cast<double>(slots.size());
    const int axis = area.longer_axis();
    const double cut = detailed ? balanced_cut(importance, area, axis, share) : share;
    std::array halves{area, area};
    halves[0].high[axis] = halves[1].low[axis] = area.low[axis] + cut * area.size()[axis];
    fill_slots(importance, halves[0], detailed, slots.first(first_count));
    fill_slots(importance, halves[1], detailed, slots.subspan(first_count));
}

}  // namespace

std::vector<MapSlot> cut_into_slots(const MapImportance& importance, const CellRange& cells, std::size_t count) {
    const std::vector<Region> regions = cut_into_even_regions(
        make_region(importance, cells), count, [&](const Region& region) { return best_halves(importance, region); });
    const std::vector<std::size_t> counts = share_out_slots(regions, count);
    std::vector<MapSlot> slots;
    slots.reserve(count);
    for (std::size_t i = 0; i < regions.size(); ++i) {
        const Region& region = regions[i];
        const auto parts = static_cast<double>(counts[i]);
        slots.insert(slots.end(), counts[i], {.weight = region.weight / parts, .integral = region.integral / parts});
        const bool detailed = region.is_one_cell() && region.integral > 0 && !importance.cells_are_texels();
        fill_slots(importance, region.uv, detailed, std::span(slots).last(counts[i]));
    }
    return slots;
}

}  // namespace ibl
