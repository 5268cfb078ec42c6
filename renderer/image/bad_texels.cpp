#include "image/bad_texels.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "core/parallel.hpp"

namespace ibl {
namespace {

struct RowTally {
    BadTexels bad;
    double light = 0;       ///< of all three channels
    double below_zero = 0;  ///< likewise
};

RowTally tally_row(const Image& map, std::size_t y) {
    RowTally row;
    for (std::size_t texel = y * map.width; texel < (y + 1) * map.width; ++texel) {
        const glm::dvec3 color = map.color(texel);
        const double sum = color.r + color.g + color.b;
        if (!std::isfinite(sum)) {
            ++row.bad.non_finite;
            continue;
        }
        row.light += sum;
        if (std::min({color.r, color.g, color.b}) >= 0) continue;
        ++row.bad.negative;
        const glm::dvec3 below = glm::min(color, 0.0);
        row.below_zero -= below.r + below.g + below.b;
    }
    return row;
}

}  // namespace

std::optional<std::string> BadTexels::warning() const {
    if (non_finite == 0 && !negatives_matter) return std::nullopt;
    std::string kinds = non_finite > 0 ? "non-finite" : "negative";
    if (non_finite > 0 && negative > 0) kinds = fmt::format("non-finite ({}) or negative ({})", non_finite, negative);
    return fmt::format("{} values in {} texel{} count as 0 in a map", kinds, count(), count() == 1 ? "" : "s");
}

BadTexels find_bad_texels(const Image& map) {
    std::vector<RowTally> rows(map.height);
    parallel_for(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) rows[y] = tally_row(map, y);
    });
    RowTally all;
    for (int y = 0; y < map.height; ++y) {
        const double circumference = std::sin(std::numbers::pi * (y + 0.5) / map.height);
        all.bad.negative += rows[y].bad.negative;
        all.bad.non_finite += rows[y].bad.non_finite;
        all.light += circumference * rows[y].light;
        all.below_zero += circumference * rows[y].below_zero;
    }
    constexpr double least_share = 1e-3;
    all.bad.negatives_matter = all.below_zero > least_share * std::max(all.light, 0.0);
    return all.bad;
}

}  // namespace ibl
