#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "ibl/error.hpp"
#include "image/formats.hpp"

namespace ibl::test {

struct Decoded {
    Image image;
    std::vector<std::string> warnings;
    std::string error;  ///< empty if the bytes were read

    std::vector<float> rgb() const { return {image.rgb.begin(), image.rgb.end()}; }
    bool refused_as(std::string_view cause) const {
        return error.starts_with("map: ") && error.find(cause) != std::string::npos;
    }
};

/// Reads `bytes` as a file named `map`.
inline Decoded decode_bytes(const std::string& bytes, ImageContent content = ImageContent::everything) {
    Decoded decoded;
    std::istringstream stream(bytes);
    ImageSource source(stream, "map", [&](const std::string& message) { decoded.warnings.push_back(message); });
    try {
        decoded.image = decode_image(source, content);
    } catch (const InputError& error) {
        decoded.error = error.what();
    }
    return decoded;
}

/// No two values are alike, and in a small image each is exact as a half.
inline Image counting_image(int width, int height) {
    Image image{.width = width, .height = height};
    for (std::size_t i = 0; i < 3 * image.pixel_count(); ++i) image.rgb.push_back(static_cast<float>(i + 1));
    return image;
}

inline void ignore_warning(const std::string& /*message*/) {}

}  // namespace ibl::test
