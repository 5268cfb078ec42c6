#pragma once

#include "image/image.hpp"

namespace ibl {

/// It shows a disc that fills its shorter side, as a mirror ball, an angular map or a fisheye does, and is blank round
/// it.
bool looks_like_round_probe(const Image& image);

enum class RoundProbe { mirror_ball, angular };

/// A map in the default layout, from a probe that fills the image and was photographed from +Z.
Image unwrap_round_probe(const Image& probe, RoundProbe kind);

}  // namespace ibl
