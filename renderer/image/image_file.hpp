#pragma once

#include <filesystem>
#include <string>

#include "ibl/observer.hpp"
#include "ibl/options.hpp"
#include "image/color_space.hpp"
#include "image/image.hpp"

namespace ibl {

enum class ImageFormat { exr, radiance, pfm, png, jpeg };

/// The format that the extension of an output asks for, in any letter case. Throws InputError if it names none.
ImageFormat output_format(const std::filesystem::path& path);

/// Whether the format holds radiance (an Image) rather than screen values (a DisplayImage).
inline bool is_linear(ImageFormat format) { return format != ImageFormat::png && format != ImageFormat::jpeg; }

enum class ImageContent {
    color,       ///< all that a map needs; PNG colours are not multiplied by their alpha
    everything,  ///< alpha and extra layers too
    as_stored,   ///< and with `placement` and `straight_rgb`: an EXR's data window is neither cropped nor padded
};

/// Tells the format by the first bytes, and gives linear Rec. 709. Negative and non-finite values are kept. Where the
/// file has other primaries, a colour outside Rec. 709 gets a negative channel, and one non-finite channel spreads to
/// all three. Throws InputError.
Image read_image(const std::filesystem::path& path, ImageContent content, const WarningSink& warn);

struct MapImage {
    Image texels;
    std::string hash;  ///< of the texels and their primaries as the file has them
};

/// `read_image` for a map.
MapImage read_map_image(const std::filesystem::path& path, const WarningSink& warn);

/// Writes EXR, Radiance or PFM, whole or not at all. Alpha, layers, attributes, placement and `precision` are for EXR.
void write_image(const std::filesystem::path& path, const Image& image, Precision precision, const WarningSink& warn,
                 ColorSpace space = ColorSpace::rec709);

/// Writes PNG or JPEG, whole or not at all. JPEG has no alpha and ignores it.
void write_image(const std::filesystem::path& path, const DisplayImage& image);

/// The bytes of a PNG or JPEG file.
std::string encode_image(const DisplayImage& image, ImageFormat format);

}  // namespace ibl
