#pragma once

#include <string>

#include "ibl/observer.hpp"
#include "image/bad_texels.hpp"

namespace ibl {

Image constant_map(const Color& color);

/// Sets negative and non-finite values to 0, with one warning that names the map if that matters.
void clear_invalid_texels(Image& map, const BadTexels& bad, const std::string& name, const WarningSink& warn);

/// A smaller map that sends the same light from each of its texels as the larger one does from there.
Image reduce_map(const Image& map, int width, int height);

/// The same light times `gain`, in at least `least_width` texels round the horizon and half as many from pole to pole.
/// What lay at u + `u_shift` comes to lie at u.
Image enlarge_map(const Image& map, int least_width, double u_shift, float gain);

/// Over the sphere.
Color mean_of_map(const Image& map);

}  // namespace ibl
