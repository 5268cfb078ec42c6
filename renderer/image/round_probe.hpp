#pragma once

#include "image/image.hpp"

namespace ibl {

/// It shows a disc that fills its shorter side, as a mirror ball, an angular map or a fisheye does, and is blank round
/// it.
bool looks_like_round_probe(const Image& image);

}  // namespace ibl
