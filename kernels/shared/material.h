#pragma once
#include "shared/portable.h"
SHARED_BEGIN

enum {
    MATERIAL_NONE,
    MATERIAL_CATCHER,
    MATERIAL_DIFFUSE,
    MATERIAL_MIRROR,
    MATERIAL_SMOOTH_GLASS,
    MATERIAL_ROUGH_GLASS,
    MATERIAL_PBR,
    MATERIAL_UNLIT,
    MATERIAL_PHASE  ///< of a point inside a medium
};

/// A material is a few rows of four floats, laid out by the host's table (scene/parameters.hpp). Two places that the
/// table leaves free hold integers: its kind, and its first texture or -1.
enum { PLACE_OF_KIND = 3, PLACE_OF_TEXTURES = 15 };

/// Glass of a lower roughness counts as smooth. It would blur by less than a hundredth of a degree.
#define LEAST_ROUGH 0.01f

enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND };

/// The energy tables (material/energy.cl) have this many nodes along the view angle and along the roughness.
enum { ENERGY_NODES = 32, ENERGY_SLICE = ENERGY_NODES * ENERGY_NODES };
/// The table for glass has this many slices along the index of refraction, for each side of the surface.
enum { ENERGY_IOR_NODES = 16 };
/// The table for anisotropy has nodes along the view's two angles, and as many steps of roughness as of anisotropy.
enum { STRETCHED_COSINES = 16, STRETCHED_AZIMUTHS = 8, STRETCHED_STEPS = 12 };
enum { STRETCHED_NODES = STRETCHED_COSINES * STRETCHED_AZIMUTHS * STRETCHED_STEPS * STRETCHED_STEPS };
/// One array holds the reflection table's pairs, the tables for glass and for sheen, the pairs for anisotropy, and then
/// padding for reads of four floats.
enum {
    ENERGY_GLASS_START = 2 * ENERGY_SLICE,
    ENERGY_SHEEN_START = ENERGY_GLASS_START + 2 * ENERGY_IOR_NODES * ENERGY_SLICE,
    ENERGY_STRETCHED_START = ENERGY_SHEEN_START + ENERGY_SLICE,
    ENERGY_FLOATS = ENERGY_STRETCHED_START + 2 * STRETCHED_NODES + 4
};

SHARED_END
