#include "compute/tuning.hpp"

#include <algorithm>
#include <bit>

#include "shared/reduction.h"

namespace ibl {
namespace {

struct TileTable {
    MatmulTile square;
    MatmulTile tall;  ///< many points times a small matrix
    MatmulTile deep;  ///< a small result of very long sums
};

// A CPU's block of 6 x 2 vectors fills 12 of AVX2's 16 registers, and its tiles stay in the second-level cache. A GPU's
// groups are small enough for several to share a multiprocessor, so that one computes while another waits for memory.
// clang-format off
//                                 items    rows vectors lanes depth compensated contiguous
constexpr TileTable cpu_tiles{
    .square = {                    16,  8,  6,   2,      8,    128,  false,      true},
    .tall =   {                    32,  1,  8,   1,      4,    4,    false,      true},
    .deep =   {                    1,   1,  9,   1,      4,    64,   true,       true}};
constexpr TileTable gpu_tiles{
    .square = {                    8,   16, 8,   1,      4,    32,   false,      false},
    .tall =   {                    64,  4,  4,   1,      1,    4,    false,      false},
    .deep =   {                    16,  4,  1,   1,      1,    64,   true,       false}};
// clang-format on

MatmulTile preferred_tile(const DeviceInfo& device, MatmulShape shape) {
    const bool cpu = device.type == DeviceType::cpu;
    const TileTable& table = cpu ? cpu_tiles : gpu_tiles;
    if (shape.n <= 8 && shape.k <= 16) return table.tall;
    if (shape.n <= 8 || (shape.m <= 32 && shape.n <= 32)) return table.deep;
    MatmulTile tile = table.square;
    if (cpu) tile.lanes = device.cpu_lanes();
    return tile;
}

}  // namespace

std::size_t MatmulTile::local_bytes() const {
    // The size of Tiles in kernels/compute/tiles.cl, or a little more.
    return sizeof(float) * ((depth + 1) * width() + (depth + 4) * height() + lanes);
}

void MatmulTile::shrink() { (items_down >= items_across ? items_down : items_across) /= 2; }

MatmulTile choose_tile(const DeviceInfo& device, MatmulShape shape) {
    MatmulTile tile = preferred_tile(device, shape);
    const auto too_large = [&] { return tile.local_bytes() > device.local_memory_bytes; };
    while (too_large() && tile.depth > 16) tile.depth /= 2;
    while ((too_large() || tile.items() > device.largest_work_group) && tile.items() > 1) tile.shrink();
    return tile;
}

ReductionTuning choose_reduction_tuning(const DeviceInfo& device) {
    ReductionTuning tuning{.items = 256, .lanes = 1, .batch = 8, .fewest_steps = 8, .most_steps = 1024};
    if (device.type == DeviceType::cpu) {
        tuning = {.items = 4,
                  .lanes = device.cpu_lanes(),
                  .batch = 2,
                  .contiguous = true,
                  .fewest_steps = 512,
                  .most_steps = 2048};
    }
    tuning.groups = std::size_t{32} * std::max(device.compute_units, 1U);
    const std::size_t room =
        std::min<std::size_t>(device.largest_work_group, device.local_memory_bytes / sizeof(kernel::Summary));
    tuning.items = static_cast<int>(std::bit_floor(std::clamp<std::size_t>(room, 1, tuning.items)));
    return tuning;
}

}  // namespace ibl
