#pragma once

#include <ImfForward.h>

#include "image/primaries.hpp"

namespace ibl {

constexpr const char* interop_id_attribute = "colorInteropID";

/// The primaries of a part, by its `colorInteropID` or else its `chromaticities`. Warns if they cannot be trusted.
Primaries exr_primaries(const Imf::MultiPartInputFile& file, int part, const ImageSource& source);

}  // namespace ibl
