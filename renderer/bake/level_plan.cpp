// docs/baking.md names the source of each engine's curve.
#include "bake/level_plan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

constexpr int largest_cube_side = 2048;
constexpr auto engine_names =
    std::to_array<std::string_view>({"khronos", "filament", "threejs", "threejs-cubeuv", "babylon"});

double cube_uv_roughness(double mip) {
    constexpr std::array from_minus_two{1.0, 0.8, 2.0 / 3, 8.0 / 15, 0.4, 0.305, 0.21};
    return mip > 4 ? std::exp2(-mip / 2) / 1.16 : from_minus_two.at(static_cast<std::size_t>(mip + 2));
}

double roughness_of_level(std::string_view engine, int size, int level, int levels) {
    if (level == 0) return 0;
    const double share = static_cast<double>(level) / (levels - 1);
    if (engine == "filament" || engine == "threejs") return 1 - std::sqrt(1 - share);
    if (engine == "threejs-cubeuv") return cube_uv_roughness(std::log2(size) - level);
    if (engine == "babylon") return std::sqrt(std::min(std::exp2(level / 0.8) / size, 1.0));
    return share;
}

}  // namespace

std::vector<BakedLevel> plan_levels(const BakeOptions& options) {
    const std::string engine = lower_case(options.engine);
    const int size = options.size;
    if (std::ranges::count(engine_names, engine) == 0)
        throw InputError(
            fmt::format("--engine {}: expected {}", printable(options.engine), alternatives(engine_names)));
    if (size < 1 || size > largest_cube_side)
        throw InputError(fmt::format("--size {}: expected a number from 1 to {}", size, largest_cube_side));
    const bool is_cube_uv = engine == "threejs-cubeuv";
    if (is_cube_uv && (size < 16 || !std::has_single_bit(static_cast<unsigned>(size))))
        throw InputError(
            "--engine threejs-cubeuv stops halving at 16 x 16: it needs a --size that is a power of two from 16");

    // A KTX holds only levels that halve.
    const int beyond_halving = !is_cube_uv ? 0 : options.format == BakeFormat::exr ? 2 : -4;
    const int most = static_cast<int>(std::bit_width(static_cast<unsigned>(size))) + beyond_halving;
    const bool ends_at_16 = (engine == "filament" || engine == "threejs") && size >= 32;
    const int count = options.levels.value_or(ends_at_16 ? most - 4 : most);
    if (count < 1 || count > most)
        throw InputError(fmt::format("--levels {}: expected 1 to {}, for a --size of {}", count, most, size));
    std::vector<BakedLevel> levels(count);
    for (int level = 0; level < count; ++level)
        levels[level] = {std::max(size >> level, is_cube_uv ? 16 : 1), roughness_of_level(engine, size, level, count)};
    return levels;
}

std::vector<BakedLevel> plan_engine_levels(const BakeOptions& options) {
    const std::string engine = lower_case(options.engine);
    if (engine == "khronos") return {};
    if (engine == "filament") return plan_levels(options);
    const int size = static_cast<int>(std::bit_floor(static_cast<unsigned>(options.size)));
    if (engine == "babylon") return plan_levels({.size = size, .engine = engine});
    return plan_levels({.size = std::max(size, 16), .format = BakeFormat::exr, .engine = "threejs-cubeuv"});
}

}  // namespace ibl
