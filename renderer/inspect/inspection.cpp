#include "inspect/inspection.hpp"

#include <utility>

#include "image/cube_cross.hpp"
#include "inspect/map_faults.hpp"

namespace ibl {
namespace {

std::map<std::string, std::string> own_attributes(const Image& image) {
    constexpr std::string_view prefix = "ibl:";
    std::map<std::string, std::string> found;
    for (const auto& [name, value] : image.attributes) {
        if (name.starts_with(prefix)) found[name.substr(prefix.size())] = value;
    }
    return found;
}

}  // namespace

Inspection inspect(Device& device, const Image& image) {
    Inspection inspection{.statistics = gather_statistics(device, image), .provenance = own_attributes(image)};
    if (const auto warning = inspection.statistics.survey.bad.warning()) inspection.warnings.push_back(*warning);
    // One of our pictures was never meant as a map.
    if (image.width != 2 * image.height && !inspection.provenance.empty()) return inspection;

    MapSurvey survey = inspection.statistics.survey;
    if (looks_like_cross(image)) {
        Image& map = inspection.resampled.emplace(to_latitude_longitude(fold_cross(image)));
        map.from_integers = image.from_integers;
        const Statistics over_sphere = gather_statistics(device, map);
        inspection.statistics.harmonics = over_sphere.harmonics;
        survey = over_sphere.survey;
    }
    const Image& map = inspection.resampled ? *inspection.resampled : image;
    inspection.sun = examine_highlight(map, survey).sun;
    for (MapFault& fault : find_map_faults(map, survey)) inspection.warnings.push_back(std::move(fault.text));
    return inspection;
}

}  // namespace ibl
