#pragma once

#include <vector>

#include "render/device_scene.hpp"
#include "render/film_band.hpp"
#include "render/pacer.hpp"

namespace ibl {

/// Finds the cells of the picture that may hold a glint, and then traces many paths through each
/// (kernels/caustics/glint.cl). Which cells they are depends on neither the seed nor the samples.
class GlintSearcher {
public:
    /// Builds the kernels and surveys the picture. If the observer cancels that, it must not be used.
    GlintSearcher(const DeviceScene& scene, const Observer& observer);

    /// After the photons of these sets have been gathered. False if it was interrupted.
    bool add_to(const FilmBand& film, unsigned first_set, unsigned sets, const Observer& observer);

private:
    using Cells = std::vector<kernel::GlintCell>;

    /// The `most` likeliest of `count` cells, by 2 ^ `path_bits` paths each.
    Cells likeliest(std::size_t count, const std::function<kernel::GlintCell(std::size_t)>& cell, unsigned path_bits,
                    std::size_t most, const Observer& observer);
    bool trace(const kernel::GlintSearch& search, const Memory& cells, const Observer& observer);

    const DeviceScene& scene_;
    Kernel search_;
    Kernel add_;
    Pacer pacer_;
    Cells cells_;  ///< in the picture's order
    Memory found_;
};

}  // namespace ibl
