#pragma once

#include "scene/material.hpp"

// Where a colour and its alpha lie in one image, each texel's colour counts as much as the texel is there.
namespace ibl {

/// Whether the texture is such a colour. It is not in a material that shows the whole surface, nor in an image of
/// straight alpha that has no clear texel: all its colours are meant, and are blended plainly, as glTF does.
bool is_weighted_by_alpha(const Material& material, const Material::Textured& textured);

/// Whether that gives any other colour than a plain lookup in the image does.
bool alpha_weighting_shows(const Texture& texture);

}  // namespace ibl
