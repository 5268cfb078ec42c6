#pragma once

#include "image/cubemap.hpp"

/// A cube unfolded into a cross, as it looks from inside. The upright one has +Z upside down.
///
///         +Y                  +Y
///     -X  -Z  +X  +Z      -X  -Z  +X
///         -Y                  -Y
///                             +Z
namespace ibl {

/// Four squares by three, or three by four.
bool has_shape_of_cross(const Image& image);

/// It has the shape, and the six squares beside the cross are blank: black, or of one other colour.
bool looks_like_cross(const Image& image);

/// The image must have the shape. Negative and non-finite values count as 0.
Cubemap fold_cross(const Image& image);

}  // namespace ibl
