#include "compare/noise/noise_correlation.hpp"

#include <algorithm>
#include <cmath>

namespace ibl {
namespace {

constexpr int patch_size = 8;              // pixels; each patch is pooled with the eight around it
constexpr int beyond_photons = 3;          // pixels this far apart share next to none
constexpr double largest_correlation = 5;  // of the widest photons, where they are all the noise

struct Moments {
    double own = 0;
    double shared = 0;
};

/// In deviations, and bounded, so that no firefly decides.
std::vector<double> scaled_differences(const NoiseModel& model) {
    std::vector<double> scaled(model.pixels.size());
    std::ranges::transform(model.pixels, scaled.begin(),
                           [](const PixelPair& pixel) { return pixel.capped_weight() * (pixel.image - pixel.golden); });
    return scaled;
}

/// How much more a pixel has in common with its neighbours than with pixels further on. A real change is common to
/// both, and so does not excuse itself.
double shared_with_neighbours(const NoiseModel& model, const std::vector<double>& scaled, int x, int y) {
    double sum = 0;
    for (int down = -1; down <= 1; ++down) {
        for (int across = -1; across <= 1; ++across) {
            const int column = x + beyond_photons * across;
            const int row = y + beyond_photons * down;
            if (column < 0 || column >= model.width || row < 0 || row >= model.height) continue;
            sum += scaled[model.index(x + across, y + down)] - scaled[model.index(column, row)];
        }
    }
    return scaled[model.index(x, y)] * sum;
}

}  // namespace

void measure_correlation(NoiseModel& model) {
    const std::vector<double> scaled = scaled_differences(model);
    // With a border of empty patches.
    const std::size_t columns = static_cast<std::size_t>(model.width / patch_size) + 3;
    const std::size_t rows = static_cast<std::size_t>(model.height / patch_size) + 3;
    const auto patch_of = [&](int x, int y) {
        return static_cast<std::size_t>(y / patch_size + 1) * columns + static_cast<std::size_t>(x / patch_size + 1);
    };
    std::vector<Moments> patches(columns * rows);
    for (int y = 0; y < model.height; ++y) {
        for (int x = 0; x < model.width; ++x) {
            Moments& patch = patches[patch_of(x, y)];
            patch.own += scaled[model.index(x, y)] * scaled[model.index(x, y)];
            patch.shared += shared_with_neighbours(model, scaled, x, y);
        }
    }
    for (int y = 0; y < model.height; ++y) {
        for (int x = 0; x < model.width; ++x) {
            const std::size_t centre = patch_of(x, y);
            Moments sum;
            for (const std::size_t middle : {centre - columns, centre, centre + columns}) {
                for (const std::size_t patch : {middle - 1, middle, middle + 1}) {
                    sum.own += patches[patch].own;
                    sum.shared += patches[patch].shared;
                }
            }
            if (sum.own == 0) continue;
            model.pixels[model.index(x, y)].correlation =
                std::clamp(1 + sum.shared / sum.own, 1.0, largest_correlation);
        }
    }
}

}  // namespace ibl
