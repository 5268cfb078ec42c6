#include "prepare/map_sampling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include <glm/geometric.hpp>

#include "core/parallel.hpp"
#include "prepare/even_cut.hpp"
#include "prepare/map_slots.hpp"

namespace ibl {
namespace {

/// Its product with (direction, 1) bounds the cosine at any normal that has this facing.
glm::vec4 facing_plane(int facing) {
    // A normal is at most this far from the one that it is rounded to.
    constexpr float rounding = 0.55F;
    if (facing == kernel::FACING_EXACTLY_UP) return {0, 1, 0, 0};
    if (facing == kernel::FACING_ALL_WAYS) return {0, 0, 0, 1};
    return {glm::normalize(glm::vec3(glm::ivec3(facing / 9, facing / 3 % 3, facing % 3) - 1)), rounding};
}

/// The direction of a slot's middle, and the angle from there to its corners.
glm::vec4 cone_of(const MapSlot& slot, glm::vec2 map_size) {
    const glm::vec2 per_texel = glm::vec2(2, 1) * std::numbers::pi_v<float> / map_size;
    const glm::vec2 half(slot.texels.z / 2, slot.texels.w / 2);
    const glm::vec2 angles = (glm::vec2(slot.texels) + half) * per_texel;
    const float sine = std::sin(angles.y);
    return {-sine * std::cos(angles.x), std::cos(angles.y), -sine * std::sin(angles.x), glm::length(half * per_texel)};
}

struct SlotRange {
    std::size_t first = 0;
    std::size_t end = 0;
    double weight = 0;
    double integral = 0;

    double waste() const { return end - first > 1 ? weight - integral : 0; }
};

/// Fills one facing's runs, and returns its weight, scaled so that the importance is a pdf over solid angle.
glm::vec4 cut_for_facing(std::span<const MapSlot> slots, std::span<const glm::vec4> cones, const glm::vec4& plane,
                         std::span<float> runs) {
    std::vector<glm::dvec2> sums(slots.size() + 1, glm::dvec2(0));
    double over_sphere = 0;
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const double cosine = std::max(glm::dot(glm::vec3(plane), glm::vec3(cones[i])) + plane.w + cones[i].w, 0.0F);
        const double weight = cosine * slots[i].weight;
        sums[i + 1] = sums[i] + glm::dvec2(weight, weight * weight);
        over_sphere += 2 * std::numbers::pi * std::numbers::pi * cosine * slots[i].integral;
    }
    const auto make_range = [&](std::size_t first, std::size_t end) {
        const glm::dvec2 sum = sums[end] - sums[first];
        return SlotRange{first, end, region_weight(static_cast<double>(end - first), sum.x, sum.y), sum.x};
    };
    const std::vector<SlotRange> ranges =
        cut_into_even_regions(make_range(0, slots.size()), kernel::MAP_RUNS, [&](const SlotRange& range) {
            const std::size_t middle = (range.first + range.end) / 2;
            return std::array{make_range(range.first, middle), make_range(middle, range.end)};
        });
    const std::vector<std::size_t> counts = share_out_slots(ranges, kernel::MAP_RUNS);
    auto start = runs.begin();
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        const double length = static_cast<double>(ranges[i].end - ranges[i].first) / static_cast<double>(counts[i]);
        for (std::size_t run = 0; run < counts[i]; ++run)
            *start++ = static_cast<float>(static_cast<double>(ranges[i].first) + static_cast<double>(run) * length);
    }
    *start = static_cast<float>(slots.size());
    return over_sphere > 1e-30 ? glm::vec4(glm::dvec4(plane) / over_sphere) : glm::vec4(0);
}

}  // namespace

MapSampling build_map_sampling(const Image& map, bool upper_half_only, std::size_t slot_count) {
    const int rows = rows_in_sight(map, upper_half_only);
    const MapImportance importance(map, rows);
    MapSampling sampling{.tables = std::make_unique<kernel::MapTables>(),
                         .slots = std::vector<glm::vec4>(slot_count),
                         .importance_floor = importance.floor()};
    if (importance.moments(importance.all_cells()).x == 0) return sampling;
    sampling.sampled_rows = rows;

    const std::vector<MapSlot> slots = cut_into_slots(importance, importance.all_cells(), slot_count);
    std::vector<glm::vec4> cones(slots.size());
    kernel::MapTables& tables = *sampling.tables;
    for (std::size_t i = 0; i < slots.size(); ++i) {
        sampling.slots[i] = slots[i].texels;
        cones[i] = cone_of(slots[i], importance.texels());
    }
    parallel_for(kernel::MAP_FACINGS, 1, [&](std::size_t facing, std::size_t /*end*/) {
        tables.facing_weights[facing] =
            cut_for_facing(slots, cones, facing_plane(static_cast<int>(facing)), tables.runs[facing]);
    });
    return sampling;
}

}  // namespace ibl
