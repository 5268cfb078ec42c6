#pragma once

#include <string>
#include <vector>

#include "image/bad_texels.hpp"

namespace ibl {

struct MapFault {
    std::string text;
    bool may_be_meant = false;  ///< as an even or overcast sky is, so only `inspect` says it
};

/// What is wrong with a map by latitude and longitude, beside its bad texels. Reads few of the texels.
std::vector<MapFault> find_map_faults(const Image& map, const MapSurvey& survey);

}  // namespace ibl
