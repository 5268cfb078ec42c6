#pragma once

#include <filesystem>
#include <span>

#include "image/cubemap.hpp"
#include "image/image_source.hpp"

namespace ibl {

/// Levels that halve from the first, as RGBA16F; or as RGBA32F if a value would overflow. Throws InputError.
void write_ktx2(const std::filesystem::path& path, std::span<const Cubemap> levels);

/// The first level of such a file, by latitude and longitude. Throws InputError for any other KTX 2.
Image read_ktx2(ImageSource& source);

}  // namespace ibl
