#pragma once

#include <filesystem>
#include <span>

#include "image/cubemap.hpp"
#include "inspect/harmonics.hpp"

/// What the engines' own loaders take. docs/baking.md names their sources. `irradiance` evaluates to the irradiance
/// over pi. All throw InputError.
namespace ibl {

/// KTX 1, as cmgen writes it.
void write_filament_ktx(const std::filesystem::path& path, std::span<const Cubemap> levels,
                        const Harmonics& irradiance);

/// The most that its RGBD holds.
constexpr float brightest_in_env = 255;

/// The levels halve from a power of two to 1.
void write_babylon_env(const std::filesystem::path& path, std::span<const Cubemap> levels, const Harmonics& irradiance);

/// The atlas of three.js, with its top row first, as its EXRLoader wants it.
Image cube_uv_atlas(std::span<const Cubemap> levels);

}  // namespace ibl
