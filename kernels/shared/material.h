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
    MATERIAL_PBR
};

/// Read a row of four values at a time, so values that are needed together share a row.
typedef struct {
    float red, green, blue;
    int kind;
    float roughness, ior, metallic, clearcoat;
    float emission_red, emission_green, emission_blue, clearcoat_roughness;
    float transmission, unused[3];
} Material;
ASSERT_SIZE(Material, 64);

/// The energy tables (material/energy.cl) have this many nodes along the view angle and along the roughness.
enum { ENERGY_NODES = 32, ENERGY_SLICE = ENERGY_NODES * ENERGY_NODES };
/// The table for glass has this many slices along the index of refraction, for each side of the surface.
enum { ENERGY_IOR_NODES = 16 };
/// One array holds the reflection table's pairs, then the table for glass, then padding for reads of four floats.
enum { ENERGY_GLASS_START = 2 * ENERGY_SLICE, ENERGY_FLOATS = (2 + 2 * ENERGY_IOR_NODES) * ENERGY_SLICE + 4 };

SHARED_END
