#pragma once

#include <cstdlib>
#include <sstream>

#include "ibl/error.hpp"
#include "image/formats.hpp"

namespace ibl::test {

/// Aborts unless the bytes give a whole image, or an InputError that names the file.
inline void fuzz_reader(Image (&read)(ImageSource&), const std::string& bytes) {
    std::istringstream stream(bytes);
    ImageSource source(stream, "map", [](const std::string&) {});
    try {
        const Image image = read(source);
        if (image.width < 1 || image.height < 1 || image.rgb.size() != 3 * image.pixel_count()) std::abort();
    } catch (const InputError& error) {
        if (!std::string_view(error.what()).starts_with("map: ")) std::abort();
    }
}

}  // namespace ibl::test
