#pragma once

#include <filesystem>
#include <vector>

#include "ibl/observer.hpp"
#include "image/image.hpp"

namespace ibl {

/// The picture that one render of all the parts' samples would give. Throws InputError for parts that overlap or do
/// not belong together, and warns of missing samples. Holds one part at a time, and needs no device.
Image merge_parts(const std::vector<std::filesystem::path>& parts, const WarningSink& warn);

}  // namespace ibl
