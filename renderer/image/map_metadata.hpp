#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "ibl/observer.hpp"
#include "image/image.hpp"

namespace ibl {

/// Makes a map of the picture that was read from `path`: applies its gain map, and puts a cropped panorama in its
/// place. Returns a hash of what was applied, or nothing if the texels are as they were.
std::optional<std::string> apply_map_metadata(const std::filesystem::path& path, Image& image, const WarningSink& warn);

/// Marks a map whose lights were drawn and not photographed, so that a flat top is no clipped sun.
constexpr const char* made_map_attribute = "ibl:madeMap";

}  // namespace ibl
