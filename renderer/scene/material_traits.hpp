#pragma once

#include "scene/feature.hpp"
#include "scene/material.hpp"

/// What follows from a material's type and parameters. Code that has such a question asks it here, so that a new lobe
/// is thought of in one place.
namespace ibl {

/// One of kernels/shared/material.h.
int kind_of(const Material& material);

/// Whether kernels without the feature would get it wrong.
bool needs(const Material& material, Feature feature);

bool is_hidden(const Material& material);  ///< from the camera
bool emits(const Material& material);
bool catches_shadows(const Material& material);

/// Whether its alpha lets rays pass.
bool has_holes(const Material& material);

/// Whether things can be seen through it, as through glass.
bool is_clear(const Material& material);

/// Whether no light gets from one side to the other.
bool is_opaque(const Material& material);

bool bounds_a_volume(const Material& material);

/// These two hold once loader/bodies.hpp has settled a scene's materials. A bare volume has no surface, as fog.
bool scatters_inside(const Material& material);
bool is_bare_volume(const Material& material);

/// Whether it is smooth or glossy enough to throw a light's image somewhere.
bool casts_caustics(const Material& material);

}  // namespace ibl
