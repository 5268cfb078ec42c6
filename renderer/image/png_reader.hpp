#pragma once

#include <string_view>

#include "image/image_source.hpp"

namespace ibl {

/// Four values a pixel, of 16 bits if the file has them and else of 8, the top row first. The claim of `survey_png`
/// has been checked.
BulkVector<std::uint8_t> decode_png_rgba(ImageSource& source);

/// Empty if the file has no XMP. It lasts as a view of `source` does.
std::string_view png_xmp_packet(ImageSource& source);

}  // namespace ibl
