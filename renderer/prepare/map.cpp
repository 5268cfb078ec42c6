#include "prepare/map.hpp"

#include <atomic>
#include <limits>
#include <span>

#include <fmt/core.h>

#include "core/parallel.hpp"

namespace ibl {

Image constant_map(const Color& color) { return {.width = 1, .height = 1, .rgb = {color.r, color.g, color.b}}; }

void clear_invalid_texels(Image& map, const std::string& name, const WarningSink& warn) {
    std::atomic<std::size_t> invalid_texels = 0;
    parallel_for(map.pixel_count(), 1 << 18, [&](std::size_t begin, std::size_t end) {
        std::size_t found = 0;
        for (std::size_t texel = begin; texel < end; ++texel) {
            bool invalid = false;
            for (float& value : std::span(&map.rgb[3 * texel], 3)) {
                if (value >= 0 && value <= std::numeric_limits<float>::max()) continue;
                value = 0;
                invalid = true;
            }
            found += invalid ? 1 : 0;
        }
        invalid_texels += found;
    });
    if (invalid_texels == 0) return;
    warn(fmt::format("{}: negative or non-finite values in {} texel{} count as 0", name, invalid_texels.load(),
                     invalid_texels == 1 ? "" : "s"));
}

}  // namespace ibl
