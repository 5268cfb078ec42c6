#include "render/launch_limits.hpp"

#include <algorithm>

#include "shared/film.h"

namespace ibl {

LaunchLimits launch_limits(const DeviceInfo& device, double steps_of_dearest_ray, int max_bounces) {
    constexpr double longest_seconds = 1.2;
    constexpr double steps_of_shading = 2;
    constexpr int likely_bounces = 15;  // roulette ends nearly all longer paths
    const double rays = 2 * (std::min(max_bounces, likely_bounces) + 1);
    const double cycles = longest_seconds * 1e6 * std::max(device.megahertz, 1000U);
    const double cycles_of_step = device.type == DeviceType::cpu ? 30 : 400;
    const double in_a_row = cycles / (rays * (steps_of_dearest_ray + steps_of_shading) * cycles_of_step);
    const double units = std::max(device.compute_units, 1U);
    // It leaves all loops, without a word, once a work-item has gone round 65,535 times.
    if (device.name.starts_with("llvmpipe")) return {in_a_row * units, 1};
    if (device.type == DeviceType::cpu) return {in_a_row * units, in_a_row};
    const double threads_of_unit = device.shares_host_memory ? 32 : 256;
    return {in_a_row * units * threads_of_unit, in_a_row * double{kernel::SAMPLE_GROUPS}};
}

}  // namespace ibl
