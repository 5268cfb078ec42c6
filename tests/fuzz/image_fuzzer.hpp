#pragma once

#include <cstdlib>
#include <sstream>

#include "ibl/error.hpp"
#include "image/formats.hpp"

namespace ibl::test {

/// Aborts if `use(source)` throws anything but an InputError that names the file.
template <class Use>
void fuzz_source(const std::string& bytes, Use use) {
    std::istringstream stream(bytes);
    ImageSource source(stream, "map", [](const std::string&) {});
    try {
        use(source);
    } catch (const InputError& error) {
        if (!std::string_view(error.what()).starts_with("map: ")) std::abort();
    }
}

inline void require_whole(const Image& image) {
    if (image.width < 1 || image.height < 1 || image.rgb.size() != 3 * image.pixel_count()) std::abort();
    if (!image.alpha.empty() && image.alpha.size() != image.pixel_count()) std::abort();
    for (const Layer& layer : image.layers) {
        if (layer.values.size() != layer.channels.size() * image.pixel_count()) std::abort();
    }
}

/// Stops before any pixel is decoded.
inline void fuzz_survey(ImageClaim (&survey)(ImageSource&), const std::string& bytes) {
    fuzz_source(bytes, [&](ImageSource& source) {
        const ImageClaim claim = survey(source);
        source.check_claim(claim);
        if (claim.width < 1 || claim.height < 1 || source.position() > source.size()) std::abort();
    });
}

}  // namespace ibl::test
