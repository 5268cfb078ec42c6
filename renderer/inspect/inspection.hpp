#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inspect/statistics.hpp"
#include "inspect/sun.hpp"

namespace ibl {

/// The facts and faults of an environment map or a render.
struct Inspection {
    Statistics statistics;
    std::optional<Image> resampled;  ///< a cube cross by latitude and longitude; the harmonics and the sun are its
    std::optional<Sun> sun;
    std::map<std::string, std::string> provenance;  ///< the `ibl:` attributes, without that prefix
    std::vector<std::string> warnings;
};

Inspection inspect(Device& device, const Image& image);

}  // namespace ibl
