#include "prepare/map_sampling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <queue>
#include <span>

#include <glm/geometric.hpp>

#include "core/parallel.hpp"
#include "prepare/map_importance.hpp"
#include "shared/environment.h"

namespace ibl {
namespace {

/// Every region gets a slot, however dark, so a split must save about as much as a slot is worth.
constexpr double least_waste_in_slots = 0.6;
constexpr std::size_t most_regions = kernel::MAP_SLOTS / 2;

struct Rectangle {
    glm::dvec2 low;
    glm::dvec2 high;

    glm::dvec2 size() const { return high - low; }
    /// 0 for u, which spans twice the angle of v.
    int longer_axis() const { return 2 * size().x >= size().y ? 0 : 1; }
};

/// A bound on the cosine at any normal that has one facing.
class FacingWeight {
public:
    FacingWeight(int facing, bool above_ground) : above_ground_(above_ground) {
        // A normal is at most this far from the one that it is rounded to.
        constexpr double rounding = 0.55;
        const glm::dvec3 rounded(glm::ivec3(facing / 9, facing / 3 % 3, facing % 3) - 1);
        if (facing == kernel::FACING_EXACTLY_UP) {
            plane_ = {0, 1, 0, 0};
        } else if (facing != kernel::FACING_ALL_WAYS) {
            plane_ = {glm::normalize(rounded), rounding};
        }
    }

    const glm::dvec4& plane() const { return plane_; }

    /// Its mean and its mean square, from points that include the corners.
    glm::dvec2 moments(const Rectangle& area) const {
        constexpr std::array places{0.0F, 0.5F, 1.0F};
        std::array<glm::vec2, 3> around{};
        for (std::size_t i = 0; i < places.size(); ++i) {
            const auto angle =
                static_cast<float>(2 * std::numbers::pi * (area.low.x + places[i] * area.size().x - 0.5));
            around[i] = {std::cos(angle), std::sin(angle)};
        }
        glm::dvec2 sums(0);
        for (const float place : places) {
            const auto angle = static_cast<float>(std::numbers::pi * (area.low.y + place * area.size().y));
            const glm::vec2 polar(std::cos(angle), std::sin(angle));
            if (above_ground_ && polar.x <= 0) continue;
            for (const glm::vec2& turn : around) {
                const double weight = std::max(glm::dot(plane_, {polar.y * turn.x, polar.x, polar.y * turn.y, 1}), 0.0);
                sums += glm::dvec2(weight, weight * weight);
            }
        }
        return sums / 9.0;
    }

private:
    glm::dvec4 plane_{0, 0, 0, 1};
    bool above_ground_;
};

/// A node of a k-d tree over the map.
struct Region {
    CellRange cells;
    Rectangle uv;
    /// The root mean square importance times the area: the share of samples that gives the least variance when they
    /// are spread evenly within the region.
    double weight = 0;
    double integral = 0;
    std::size_t first_child = 0;

    /// What splitting could save. Too wide a region is split in any case, as a few points cannot judge its facing.
    double waste() const {
        return uv.size().x > 0.13 || uv.size().y > 0.26 ? std::numeric_limits<double>::infinity() : weight - integral;
    }

    bool is_one_cell() const { return cells.end - cells.first == glm::ivec2(1); }
};

Region make_region(const MapImportance& importance, const FacingWeight& facing, const CellRange& cells) {
    const Rectangle uv{importance.corner_uv(cells.first), importance.corner_uv(cells.end)};
    const glm::dvec2 moments = importance.moments(cells) * facing.moments(uv);
    const double weight = std::max(std::sqrt(uv.size().x * uv.size().y * moments.y), moments.x);
    return {cells, uv, weight, moments.x};
}

/// Across the longer side, unless the other cut saves clearly more, as it does along a thin strip of light.
std::array<Region, 2> best_halves(const MapImportance& importance, const FacingWeight& facing, const Region& region) {
    const glm::ivec2 extent = region.cells.end - region.cells.first;
    const auto halves_along = [&](int axis) {
        std::array halves{region.cells, region.cells};
        halves[0].end[axis] = halves[1].first[axis] = region.cells.first[axis] + extent[axis] / 2;
        return std::array{make_region(importance, facing, halves[0]), make_region(importance, facing, halves[1])};
    };
    const int longer = region.uv.longer_axis();
    if (extent[longer] == 1) return halves_along(1 - longer);
    const std::array<Region, 2> usual = halves_along(longer);
    if (extent[1 - longer] == 1 || std::isinf(region.waste())) return usual;
    const std::array<Region, 2> other = halves_along(1 - longer);
    return other[0].weight + other[1].weight < 0.95 * (usual[0].weight + usual[1].weight) ? other : usual;
}

/// Halves the most wasteful region again and again. Returns the leaves in the tree's order.
std::vector<Region> cut_into_even_regions(const MapImportance& importance, const FacingWeight& facing) {
    std::vector<Region> tree{make_region(importance, facing, importance.all_cells())};
    std::priority_queue<std::pair<double, std::size_t>> by_waste;
    by_waste.emplace(tree[0].waste(), 0);
    double total_weight = tree[0].weight;
    while (!by_waste.empty() && tree.size() + 2 < 2 * most_regions) {
        if (by_waste.top().first < least_waste_in_slots * total_weight / int{kernel::MAP_SLOTS}) break;
        const std::size_t index = by_waste.top().second;
        by_waste.pop();
        const Region region = tree[index];
        if (region.is_one_cell() || region.waste() == 0) continue;
        tree[index].first_child = tree.size();
        total_weight -= region.weight;
        for (const Region& half : best_halves(importance, facing, region)) {
            tree.push_back(half);
            total_weight += half.weight;
            by_waste.emplace(tree.back().waste(), tree.size() - 1);
        }
    }

    std::vector<Region> leaves;
    for (std::vector<std::size_t> stack{0}; !stack.empty();) {
        const Region& region = tree[stack.back()];
        stack.pop_back();
        if (region.first_child == 0) {
            leaves.push_back(region);
        } else {
            stack.insert(stack.end(), {region.first_child + 1, region.first_child});
        }
    }
    return leaves;
}

/// How many slots each region gets. It adds weight^2 / slots to the variance, so each further slot goes where it takes
/// the most off that.
std::vector<std::size_t> share_out_slots(const std::vector<Region>& regions) {
    std::vector<std::size_t> counts(regions.size(), 1);
    const auto claim = [&](std::size_t i) {
        return std::pair{regions[i].weight * regions[i].weight / static_cast<double>(counts[i] * (counts[i] + 1)), i};
    };
    std::priority_queue<std::pair<double, std::size_t>> by_gain;
    for (std::size_t i = 0; i < regions.size(); ++i) by_gain.push(claim(i));
    for (std::size_t given = regions.size(); given < kernel::MAP_SLOTS; ++given) {
        const std::size_t winner = by_gain.top().second;
        by_gain.pop();
        ++counts[winner];
        by_gain.push(claim(winner));
    }
    return counts;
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
void fill_slots(const MapImportance& importance, const Rectangle& area, bool detailed, std::span<glm::vec4> slots) {
    if (slots.size() == 1) {
        // The corners are rounded, not the size, so that slots neither overlap nor leave gaps.
        const glm::dvec2 texels = importance.texels();
        const glm::vec2 low = area.low * texels;
        slots[0] = {low, glm::vec2(area.high * texels) - low};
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

/// Fills one facing's slots, and returns its weight, scaled so that the importance is a density over solid angle.
glm::vec4 cut_for_facing(const MapImportance& importance, const FacingWeight& facing, std::span<glm::vec4> slots) {
    const std::vector<Region> regions = cut_into_even_regions(importance, facing);
    const std::vector<std::size_t> counts = share_out_slots(regions);
    double over_sphere = 0;
    for (std::size_t i = 0; i < regions.size(); ++i) {
        const bool detailed = regions[i].is_one_cell() && regions[i].integral > 0 && !importance.cells_are_texels();
        fill_slots(importance, regions[i].uv, detailed, slots.first(counts[i]));
        slots = slots.subspan(counts[i]);
        over_sphere += 2 * std::numbers::pi * std::numbers::pi * regions[i].integral;
    }
    return over_sphere > 1e-30 ? facing.plane() / over_sphere : glm::dvec4(0);
}

}  // namespace

MapSampling build_map_sampling(const Image& map, bool above_ground) {
    const MapImportance importance(map);
    MapSampling sampling{
        .table = std::vector<glm::vec4>(std::size_t{kernel::MAP_FACINGS} * (1 + kernel::MAP_SLOTS), glm::vec4(0)),
        .importance_floor = importance.floor(),
        .worth_sampling = importance.moments(importance.all_cells()).x > 0};
    if (!sampling.worth_sampling) return sampling;
    parallel_for(kernel::MAP_FACINGS, 1, [&](std::size_t facing, std::size_t /*end*/) {
        const auto slots =
            std::span(sampling.table).subspan(kernel::MAP_FACINGS + facing * kernel::MAP_SLOTS, kernel::MAP_SLOTS);
        sampling.table[facing] =
            cut_for_facing(importance, FacingWeight(static_cast<int>(facing), above_ground), slots);
    });
    return sampling;
}

}  // namespace ibl
