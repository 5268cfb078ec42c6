#pragma once

#include "inspect/inspection.hpp"

namespace ibl {

/// The image with a colour for each stop from its mean luminance, a ring round its sun, and a legend below.
DisplayImage draw_false_color(const Image& image, const Inspection& inspection);

}  // namespace ibl
