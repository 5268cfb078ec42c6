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
    MapSurvey survey;       ///< its `ambient` is the sum of the luminances
    double light = 0;       ///< of all three channels
    double below_zero = 0;  ///< likewise
};

RowTally tally_row(const Image& map, std::size_t y) {
    RowTally row;
    for (std::size_t texel = y * map.width; texel < (y + 1) * map.width; ++texel) {
        const glm::dvec3 color = map.color(texel);
        const double sum = color.r + color.g + color.b;
        if (!std::isfinite(sum)) {
            ++row.survey.bad.non_finite;
            continue;
        }
        row.light += sum;
        const float brightness = luminance(map.color(texel));
        row.survey.ambient += brightness;
        row.survey.darkest = std::min(row.survey.darkest, brightness);
        if (brightness > row.survey.peak) {
            row.survey.peak = brightness;
            row.survey.peak_index = texel;
        }
        if (std::min({color.r, color.g, color.b}) >= 0) continue;
        ++row.survey.bad.negative;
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

MapSurvey survey_map(const Image& map) {
    std::vector<RowTally> rows(map.height);
    parallel_for(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) rows[y] = tally_row(map, y);
    });
    RowTally all;
    MapSurvey& survey = all.survey;
    const double share_at_equator = std::sin(std::numbers::pi / (2 * map.height)) / map.width;
    for (int y = 0; y < map.height; ++y) {
        const double circumference = std::sin(std::numbers::pi * (y + 0.5) / map.height);
        const MapSurvey& row = rows[y].survey;
        survey.bad.negative += row.bad.negative;
        survey.bad.non_finite += row.bad.non_finite;
        survey.ambient += circumference * share_at_equator * row.ambient;
        survey.darkest = std::min(survey.darkest, row.darkest);
        if (row.peak > survey.peak) {
            survey.peak = row.peak;
            survey.peak_index = row.peak_index;
        }
        all.light += circumference * rows[y].light;
        all.below_zero += circumference * rows[y].below_zero;
    }
    constexpr double least_share = 1e-3;
    survey.bad.negatives_matter = all.below_zero > least_share * std::max(all.light, 0.0);
    return survey;
}

}  // namespace ibl
