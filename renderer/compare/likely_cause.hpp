#pragma once

#include <string>

#include "compare/image_pair.hpp"

namespace ibl {

/// The usual mistakes that turn the golden into the image, as a clause; empty if none do.
/// The two differ, but have the same size and only finite pixels.
std::string find_likely_cause(const ImagePair& pair, CompareMode mode);

}  // namespace ibl
