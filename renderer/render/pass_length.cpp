#include "render/pass_length.hpp"

#include <algorithm>
#include <bit>

#include "core/limits.hpp"
#include "render/film_band.hpp"

namespace ibl {

unsigned next_pass_length(const PassProspect& prospect) {
    constexpr double aimed_seconds = 2;
    constexpr double most_in_first_pass = 1 << 22;  // samples: a few seconds of a heavy scene on a CPU
    const auto bounded = [&](double length) { return std::clamp<double>(length, sample_groups, limits::samples); };
    double length = prospect.seconds_left ? 1 : bounded(most_in_first_pass / prospect.pixels);
    if (prospect.samples_a_second) {
        const double for_each_pixel = *prospect.samples_a_second / prospect.pixels;
        length = bounded(std::max<double>(prospect.done, aimed_seconds * for_each_pixel));
        if (prospect.seconds_left) {
            // Half of what is left, so that a wrong guess of the speed can still be made up for.
            const double fitting = *prospect.seconds_left * for_each_pixel;
            length = std::clamp(fitting < 2 ? fitting : fitting / 2, 0.0, length);
        }
    }
    const auto samples = static_cast<unsigned>(length);
    const unsigned whole = samples < sample_groups ? samples : samples / sample_groups * sample_groups;
    const unsigned wanted = std::min(whole, prospect.most - prospect.done);
    return wanted < sample_groups ? std::bit_floor(wanted) : wanted;
}

}  // namespace ibl
