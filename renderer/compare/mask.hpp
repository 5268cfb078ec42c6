#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "ibl/compare.hpp"
#include "image/image.hpp"

namespace ibl {

/// The pixels of a picture that are to be compared.
struct PictureMask {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> values;  ///< 1 for those, and 0 for the others

    /// The values in `region`, which may overhang the picture. There they are 0.
    std::vector<std::uint8_t> within(const PixelRegion& region) const;
};

/// The pixels that are neither black nor transparent. Throws InputError, also if there is none.
PictureMask read_mask(const std::filesystem::path& file);

/// Makes the pixels where `mask` is 0 opaque black, and 0 in every layer. No sum of light or of differences then has
/// anything of them.
void blank_outside(std::span<const std::uint8_t> mask, Image& image);

}  // namespace ibl
