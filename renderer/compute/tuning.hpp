#pragma once

// How the compute kernels divide their work on each kind of device. Any tuning is right on any device, only slower, so
// tests run a GPU's on a CPU.

#include <cstddef>

#include "compute/matmul.hpp"
#include "compute/reduction.hpp"

namespace ibl {

/// A work-group of `items_down` x `items_across` makes a tile of C; a work-item makes `rows` x `vectors` x `lanes`.
struct MatmulTile {
    int items_down = 1;
    int items_across = 1;
    int rows = 1;
    int vectors = 1;
    int lanes = 1;
    int depth = 1;             ///< of the tiles of A and B in local memory; a multiple of `lanes`
    bool compensated = false;  ///< keeps what rounding takes from a long sum, in twice the registers
    bool contiguous = false;   ///< a work-item reads a run of memory, as suits a CPU

    std::size_t items() const { return std::size_t{1} * items_down * items_across; }
    std::size_t height() const { return std::size_t{1} * items_down * rows; }
    std::size_t width() const { return std::size_t{1} * items_across * vectors * lanes; }
    std::size_t local_bytes() const;

    /// Halves the work-group.
    void shrink();
};

struct ReductionTuning {
    int items = 1;  ///< in a work-group; a power of two
    int lanes = 1;
    int batch = 1;                 ///< reads that a work-item has under way at once
    bool contiguous = false;       ///< as in MatmulTile
    std::size_t fewest_steps = 1;  ///< that make a work-item worth starting; a multiple of `batch`
    std::size_t most_steps = 1;    ///< more would cost the sum digits; a multiple of `batch`
    std::size_t groups = 1;        ///< that keep the device busy
};

/// Both stay within the device's local memory and its largest work-group.
MatmulTile choose_tile(const DeviceInfo& device, MatmulShape shape);
ReductionTuning choose_reduction_tuning(const DeviceInfo& device);

/// `multiply` and `reduce` with a given tuning.
void multiply(Device& device, const Memory& a, const Memory& b, const Memory& c, MatmulShape shape, MatmulTile tile);
Reduction reduce(Device& device, const Expression& expression, std::size_t count, const Memory& a, const Memory& c,
                 ReductionTuning tuning);

/// The most floats of one array that go to the device at a time, for inputs on the host.
constexpr std::size_t piece_floats = std::size_t{1} << 24;

constexpr std::size_t divide_up(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

}  // namespace ibl
