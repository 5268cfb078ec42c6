#pragma once

#include "bake/cube_filters.hpp"
#include "ibl/bake.hpp"
#include "inspect/harmonics.hpp"

namespace ibl {

struct BakedMap {
    std::vector<Cubemap> specular;
    Cubemap irradiance;  ///< over pi
    Harmonics radiance;
};

/// The map lies in a buffer. Throws Interrupted if the observer cancels.
BakedMap bake_map(Device& device, const CubeFilters& filters, const DeviceMap& map, const Environment& environment,
                  std::span<const BakedLevel> levels, const Observer& observer);

/// They evaluate to the irradiance over pi (Ramamoorthi and Hanrahan, 2001).
Harmonics irradiance_harmonics(Harmonics radiance);

/// Those, blurred just enough to be negative in no direction (after Sloan, "Deringing Spherical Harmonics", 2017).
Harmonics without_ringing(const Harmonics& irradiance);

}  // namespace ibl
