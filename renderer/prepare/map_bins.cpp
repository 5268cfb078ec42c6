#include "prepare/map_bins.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/parallel.hpp"
#include "prepare/map_slots.hpp"

namespace ibl {
namespace {

constexpr glm::ivec2 bins_across{kernel::BIN_COLUMNS, kernel::BIN_ROWS};
constexpr double steradians_of_uv = 2 * std::numbers::pi * std::numbers::pi;

glm::ivec2 place_of_bin(std::size_t bin) { return {every_second(bin), every_second(bin >> 1)}; }

/// The first of the cells along one axis that kernels/guiding/bins.cl gives to this bin or a later one.
int first_cell_of_bin(int bin, int cells, float bins_a_cell) {
    int cell = 0;
    while (cell < cells && static_cast<int>((static_cast<float>(cell) + 0.5F) * bins_a_cell) < bin) ++cell;
    return cell;
}

/// From the texels that a few points of each bin lie in.
void guess_powers(const Image& map, std::span<float> powers) {
    constexpr int side = 4;
    for (std::size_t bin = 0; bin < powers.size(); ++bin) {
        double sum = 0;
        for (int point = 0; point < side * side; ++point) {
            const glm::dvec2 within = (glm::dvec2(glm::ivec2(point % side, point / side)) + 0.5) / double{side};
            const glm::dvec2 uv = (glm::dvec2(place_of_bin(bin)) + within) / glm::dvec2(bins_across);
            const glm::ivec2 texel = uv * glm::dvec2(map.width, map.height);
            sum += luminance(map.color(static_cast<std::size_t>(texel.y) * map.width + texel.x)) *
                   std::sin(std::numbers::pi * uv.y);
        }
        powers[bin] = static_cast<float>(sum * steradians_of_uv / (side * side * kernel::BINS));
    }
}

}  // namespace

BinnedMap cut_into_bins(const Image& map) {
    BinnedMap binned{std::make_unique<kernel::MapBins>()};
    kernel::MapBins& bins = *binned.bins;
    if (map.width < 2 * bins_across.x || map.height < 2 * bins_across.y) {
        guess_powers(map, bins.power);
    } else {
        const MapImportance importance(map, map.height, 0);
        const glm::ivec2 cells = importance.all_cells().end;
        const glm::vec2 bins_a_cell = glm::vec2(bins_across) / glm::vec2(cells);
        binned.texel_to_bin = {1.0F / glm::vec2(importance.texels_per_cell()), bins_a_cell};
        const auto corner = [&](glm::ivec2 bin) {
            return glm::ivec2(first_cell_of_bin(bin.x, cells.x, bins_a_cell.x),
                              first_cell_of_bin(bin.y, cells.y, bins_a_cell.y));
        };
        parallel_for(kernel::BINS, 1, [&](std::size_t bin, std::size_t /*end*/) {
            const CellRange range{corner(place_of_bin(bin)), corner(place_of_bin(bin) + 1)};
            bins.power[bin] = static_cast<float>(importance.moments(range).x * steradians_of_uv);
            std::ranges::transform(cut_into_slots(importance, range, kernel::SLOTS_OF_BIN), bins.slots[bin],
                                   &MapSlot::texels);
        });
    }
    // The kernels divide by it.
    const float least = std::max(1e-9F * std::reduce(std::begin(bins.power), std::end(bins.power)), 1e-12F);
    for (float& power : bins.power) power = std::max(power, least);
    return binned;
}

}  // namespace ibl
