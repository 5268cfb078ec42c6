#pragma once

#include <functional>
#include <string_view>

#include "image/image_source.hpp"

namespace ibl {

/// Is given the content of each of a JPEG's application segments, which starts with the name of its kind.
using SegmentVisitor = std::function<void(std::string_view)>;

/// Moves from the start of a JPEG, which may lie anywhere in `source`, to its end. Fails if it is cut or damaged.
ImageClaim walk_jpeg(ImageSource& source, const SegmentVisitor& visit);

}  // namespace ibl
