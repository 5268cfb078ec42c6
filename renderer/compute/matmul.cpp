#include "compute/matmul.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include <fmt/format.h>

#include "compute/tuning.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

void check_sizes(MatmulShape shape, std::size_t a_floats, std::size_t b_floats, std::size_t c_floats) {
    constexpr std::size_t longest_side = std::size_t{1} << 31;
    const auto [m, k, n] = shape;
    if (std::max({m, k, n}) > longest_side)
        throw Error(fmt::format("a product of {} x {} x {} has a side above {}", m, k, n, longest_side));
    if (a_floats < m * k || b_floats < k * n || c_floats < m * n) {
        throw Error(fmt::format("matrices of {}, {} and {} floats are too small for a product of {} x {} x {}",
                                a_floats, b_floats, c_floats, m, k, n));
    }
}

Program program_for(const MatmulTile& tile) {
    return Program::from_file("entry/matmul.cl", {{"ITEMS_DOWN", tile.items_down},
                                                  {"ITEMS_ACROSS", tile.items_across},
                                                  {"ROWS", tile.rows},
                                                  {"VECTORS", tile.vectors},
                                                  {"LANES", tile.lanes},
                                                  {"DEPTH", tile.depth},
                                                  {"COMPENSATED", tile.compensated},
                                                  {"CONTIGUOUS", tile.contiguous}});
}

/// How many of the k terms one work-group adds. Long sums are split when there are too few tiles to fill a device.
std::size_t part_depth(std::size_t k, std::size_t tiles, std::size_t tile_depth) {
    constexpr std::size_t enough_groups = 1024;
    constexpr std::size_t shortest_part = 2048;
    const std::size_t parts = std::max<std::size_t>(1, std::min(k / shortest_part, enough_groups / tiles));
    return std::max<std::size_t>(1, divide_up(divide_up(k, parts), tile_depth)) * tile_depth;
}

std::uint32_t narrow(std::size_t value) { return static_cast<std::uint32_t>(value); }

/// For matrices that fit the device whole.
void multiply_whole(Device& device, std::span<const float> a, const Memory& b, std::span<float> c, MatmulShape shape) {
    // Work-groups must not write where others still read.
    const Memory product = c.data() == a.data() ? device.allocate(c.size_bytes()) : device.allocate_for(c);
    multiply(device, device.borrow(a), b, product, shape);
    device.download(product, c);
}

/// For sums too long to fit: takes `piece_depth` columns of A and rows of B at a time.
void multiply_in_depth(Device& device, std::span<const float> a, std::span<const float> b, std::span<float> c,
                       MatmulShape shape, std::size_t piece_depth) {
    const auto [m, k, n] = shape;
    const Memory columns = device.allocate(m * piece_depth * sizeof(float));
    const Memory product = device.allocate(c.size_bytes());
    std::vector<float> part(c.size());
    std::vector<double> total(c.size());
    for (std::size_t first = 0; first < k; first += piece_depth) {
        const std::size_t depth = std::min(piece_depth, k - first);
        for (std::size_t row = 0; row < m; ++row)
            device.write(columns, std::as_bytes(a.subspan(row * k + first, depth)), row * depth * sizeof(float));
        multiply(device, columns, device.borrow(b.subspan(first * n, depth * n)), product, {m, depth, n});
        device.download(product, part);
        std::ranges::transform(total, part, total.begin(), std::plus());
    }
    std::ranges::transform(total, c.begin(), [](double sum) { return static_cast<float>(sum); });
}

}  // namespace

Program matmul_program(Device& device, MatmulShape shape) {
    MatmulTile tile = choose_tile(device.info(), shape);
    tile.lanes = device.forms().best({.lanes = tile.lanes}).lanes;
    return program_for(tile);
}

void multiply(Device& device, const Memory& a, const Memory& b, const Memory& c, MatmulShape shape, MatmulTile tile) {
    check_sizes(shape, a.bytes() / sizeof(float), b.bytes() / sizeof(float), c.bytes() / sizeof(float));
    const auto [m, k, n] = shape;
    if (m == 0 || n == 0) return;
    Kernel kernel = device.kernel(program_for(tile), "multiply");
    while (tile.items() > kernel.largest_group()) {
        tile.shrink();
        kernel = device.kernel(program_for(tile), "multiply");
    }
    const std::size_t tiles = divide_up(m, tile.height()) * divide_up(n, tile.width());
    const std::size_t depth = part_depth(k, tiles, tile.depth);
    const std::size_t parts = std::max<std::size_t>(1, divide_up(k, depth));
    const Memory products = parts == 1 ? c : device.scratch(parts * m * n * sizeof(float));
    device.launch(kernel, parts * tiles * tile.items(), tile.items(),
                  {a, b, products, narrow(m), narrow(k), narrow(n), narrow(depth)});
    if (parts == 1) return;
    const Kernel add = device.kernel(program_for(tile), "add_parts");
    device.launch(add, m * n, plain_group_size(add), {products, narrow(parts), narrow(m * n), c});
}

void multiply(Device& device, const Memory& a, const Memory& b, const Memory& c, MatmulShape shape) {
    MatmulTile tile = choose_tile(device.info(), shape);
    device.forms().use_first_that_builds({.lanes = tile.lanes}, {}, {}, [&](const KernelForm& form) {
        tile.lanes = form.lanes;
        multiply(device, a, b, c, shape, tile);
    });
}

void multiply(Device& device, std::span<const float> a, std::span<const float> b, std::span<float> c,
              MatmulShape shape) {
    check_sizes(shape, a.size(), b.size(), c.size());
    const auto [m, k, n] = shape;
    if (m == 0 || n == 0) return;
    constexpr std::size_t rows_of_a_tile = 16;
    const std::size_t piece_depth = std::max<std::size_t>(1, piece_floats / std::max(n, std::min(m, rows_of_a_tile)));
    const std::size_t piece_rows = std::max<std::size_t>(1, piece_floats / std::max(n, std::min(k, piece_depth)));
    const bool b_fits = k <= piece_depth;
    const Memory whole_b = b_fits ? device.borrow(b.first(k * n)) : Memory();
    for (std::size_t top = 0; top < m; top += piece_rows) {
        const std::size_t rows = std::min(piece_rows, m - top);
        const auto a_rows = a.subspan(top * k, rows * k);
        const auto c_rows = c.subspan(top * n, rows * n);
        if (b_fits)
            multiply_whole(device, a_rows, whole_b, c_rows, {rows, k, n});
        else
            multiply_in_depth(device, a_rows, b, c_rows, {rows, k, n}, piece_depth);
    }
}

}  // namespace ibl
