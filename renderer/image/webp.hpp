#pragma once

#include <string_view>

#include "image/image_source.hpp"

// All that textures need of libwebp. `source` only names the file in errors.
namespace ibl::webp {

inline bool is_webp(std::string_view file) { return file.starts_with("RIFF") && file.find("WEBP", 8) == 8; }

/// Fails if the file is cut, or its header is damaged.
ImageClaim survey(std::string_view file, const ImageSource& source);

/// Four bytes a pixel, the top row first. `claim` has been checked.
BulkVector<std::uint8_t> decode_rgba(std::string_view file, const ImageSource& source, const ImageClaim& claim);

}  // namespace ibl::webp
