#include "inspect/map_faults.hpp"

#include <cmath>

#include <fmt/format.h>

#include "image/round_probe.hpp"
#include "inspect/sun.hpp"

namespace ibl {
namespace {

using MapFaults = std::vector<MapFault>;

void check_shape(const Image& map, MapFaults& faults) {
    const std::string size = fmt::format("{} x {} is not 2:1", map.width, map.height);
    const bool is_two_to_one = map.width == 2 * map.height;
    if (looks_like_round_probe(map)) {
        faults.push_back(
            {fmt::format("{}looks like a round probe (a mirror ball or an angular map), but is wrapped "
                         "round the scene by latitude and longitude; set environment.layout to mirror_ball or angular",
                         is_two_to_one ? "it " : size + " and ")});
    } else if (!is_two_to_one) {
        faults.push_back({size + "; a map is stretched over the whole sphere all the same"});
    }
}

void check_range(const Image& map, const MapSurvey& survey, MapFaults& faults) {
    const double contrast = survey.peak / survey.ambient;
    const bool ends_at_white = survey.peak < 1.001 && contrast < 64;
    const bool is_nearly_even = contrast < 1.5;  // as no photograph is
    if (map.lacks_gain_map) {
        faults.push_back({std::string(gain_map_warning)});
    } else if (map.from_integers) {
        faults.push_back(
            {"low dynamic range: PNG, JPEG and integer TIFF hold nothing above 1, so the light will look flat"});
    } else if (contrast > 0 && (contrast < 4 || ends_at_white)) {
        faults.push_back(
            {fmt::format(
                 "low dynamic range: the peak, {:.4g}, is only {:.1f} times the mean, so the light will look flat",
                 survey.peak, contrast),
             !ends_at_white || is_nearly_even});
    }
}

/// The mean difference in stops between a column and the next. `dark` keeps noise in the shadows from counting.
double step_after(const Image& map, int column, double dark) {
    const int left = (column + map.width) % map.width;
    double sum = 0;
    for (int y = 0; y < map.height; ++y) {
        sum += std::abs(std::log2((light_at(map, left, y) + dark) / (light_at(map, (left + 1) % map.width, y) + dark)));
    }
    return sum / map.height;
}

bool is_black_column(const Image& map, int column) {
    for (int y = 0; y < map.height; ++y) {
        if (light_at(map, column, y) > 0) return false;
    }
    return true;
}

void check_seam(const Image& map, double ambient, MapFaults& faults) {
    constexpr int neighbours = 4;
    if (map.width <= 2 * neighbours || ambient <= 0) return;
    if (is_black_column(map, 0) || is_black_column(map, map.width - 1)) return;  // a cropped panorama ends there
    const double dark = ambient / 20;
    double usual = 0;
    for (int i = 1; i <= neighbours; ++i) {
        usual += (step_after(map, -1 - i, dark) + step_after(map, -1 + i, dark)) / (2 * neighbours);
    }
    if (const double seam = step_after(map, -1, dark); seam > 2 * usual + 0.1) {
        faults.push_back({fmt::format(
            "visible seam: the left and right edges differ by {:.2f} stops, and the columns near them by {:.2f}", seam,
            usual)});
    }
}

}  // namespace

std::vector<MapFault> find_map_faults(const Image& map, const MapSurvey& survey) {
    MapFaults faults;
    check_shape(map, faults);
    if (survey.peak <= 0) {
        faults.push_back({"the map is black, and lights nothing"});
        return faults;
    }
    if (examine_highlight(map, survey).clipped) {
        faults.push_back(
            {fmt::format("clipped sun: the brightest spot is cut off at a luminance of {:.5g}, so its "
                         "shadows and highlights will be too weak",
                         survey.peak)});
    }
    check_range(map, survey, faults);
    check_seam(map, survey.ambient, faults);
    for (MapFault& fault : faults) fault.may_be_meant |= survey.darkest == survey.peak;
    return faults;
}

}  // namespace ibl
