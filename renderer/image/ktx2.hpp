#pragma once

#include <filesystem>
#include <span>

#include "image/cubemap.hpp"

namespace ibl {

/// Levels that halve from the first, as RGBA16F; or as RGBA32F if a value would overflow. Throws InputError.
void write_ktx2(const std::filesystem::path& path, std::span<const Cubemap> levels);

}  // namespace ibl
