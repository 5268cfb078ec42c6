#include "analysis/inspection.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "image/cube_cross.hpp"

namespace ibl {
namespace {

using Warnings = std::vector<std::string>;

std::map<std::string, std::string> own_attributes(const Image& image) {
    constexpr std::string_view prefix = "ibl:";
    std::map<std::string, std::string> found;
    for (const auto& [name, value] : image.attributes) {
        if (name.starts_with(prefix)) found[name.substr(prefix.size())] = value;
    }
    return found;
}

void check_range(const Image& map, const Statistics& statistics, Warnings& warnings) {
    const double peak = statistics.luminance.max;
    if (peak <= 0) {
        warnings.emplace_back("the map is black, and lights nothing");
        return;
    }
    const double contrast = peak / statistics.ambient();
    const bool ends_at_white = peak < 1.001 && contrast < 64;
    if (map.lacks_gain_map) {
        warnings.emplace_back(gain_map_warning);
    } else if (map.from_integers) {
        warnings.emplace_back(
            "low dynamic range: PNG, JPEG and integer TIFF hold nothing above 1, so the light will look flat");
    } else if (contrast > 0 && (contrast < 4 || ends_at_white)) {
        warnings.push_back(fmt::format(
            "low dynamic range: the peak, {:.4g}, is only {:.1f} times the mean, so the light will look flat", peak,
            contrast));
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

void check_seam(const Image& map, double ambient, Warnings& warnings) {
    constexpr int neighbours = 4;
    if (map.width <= 2 * neighbours || ambient <= 0) return;
    const double dark = ambient / 20;
    double usual = 0;
    for (int i = 1; i <= neighbours; ++i) {
        usual += (step_after(map, -1 - i, dark) + step_after(map, -1 + i, dark)) / (2 * neighbours);
    }
    if (const double seam = step_after(map, -1, dark); seam > 2 * usual + 0.1) {
        warnings.push_back(fmt::format(
            "visible seam: the left and right edges differ by {:.2f} stops, and the columns near them by {:.2f}", seam,
            usual));
    }
}

void check_light(const Image& map, const Statistics& statistics, Inspection& inspection) {
    const Highlight highlight = examine_highlight(map, statistics);
    inspection.sun = highlight.sun;
    if (highlight.clipped) {
        inspection.warnings.push_back(
            fmt::format("clipped sun: the brightest spot is cut off at a luminance of {:.5g}, so its "
                        "shadows and highlights will be too weak",
                        statistics.luminance.max));
    }
    check_range(map, statistics, inspection.warnings);
}

void inspect_cross(Device& device, const Image& cross, Inspection& inspection) {
    Image& map = inspection.resampled.emplace(to_latitude_longitude(fold_cross(cross)));
    map.from_integers = cross.from_integers;
    const Statistics over_sphere = gather_statistics(device, map);
    inspection.statistics.harmonics = over_sphere.harmonics;
    check_light(map, over_sphere, inspection);
}

}  // namespace

Inspection inspect(Device& device, const Image& image) {
    Inspection inspection{.statistics = gather_statistics(device, image), .provenance = own_attributes(image)};
    Warnings& warnings = inspection.warnings;
    if (const auto warning = inspection.statistics.bad.warning()) warnings.push_back(*warning);

    if (image.width != 2 * image.height) {
        if (!inspection.provenance.empty()) return inspection;  // one of our pictures, never meant as a map
        if (looks_like_cross(image)) {
            inspect_cross(device, image, inspection);
            return inspection;
        }
        warnings.push_back(fmt::format("{} x {} is not 2:1; a map is stretched over the whole sphere all the same",
                                       image.width, image.height));
    }
    check_light(image, inspection.statistics, inspection);
    check_seam(image, inspection.statistics.ambient(), warnings);
    return inspection;
}

}  // namespace ibl
