// How much light one GGX scattering returns. The rest would have bounced between facets; scaling a lobe up by it
// gives that back (Turquin, "Practical Multiple Scattering Compensation for Microfacet Models", 2019).
// entry/energy_tables.cl computes the tables.
#pragma once
#include "math/gather.cl"
#include "shared/material.h"

typedef struct {
    global const float* values;
    bool multiscatter;
} EnergyTables;

/// A place along one axis of a table.
typedef struct {
    Int node;
    Float fraction;
} Between;

INLINE Between between_nodes(Float coordinate, int nodes) {
    const Float position = clamped(coordinate, 0.0f, 1.0f) * (float)(nodes - 1);
    const Int node = min(to_int(position), (Int)(nodes - 2));
    return (Between){node, position - to_float(node)};
}

// Square roots put more nodes at grazing angles and at indices near 1, where the albedo changes fastest. The
// contrast (ior - 1) / (ior + 1) is 0.6 at the largest index, 4.
#define LARGEST_CONTRAST 0.6f
INLINE Float cosine_coordinate(Float cosine) { return sqrt(cosine); }
INLINE Float cosine_at(Float coordinate) { return square(coordinate); }
INLINE Float eta_coordinate(Float eta) { return sqrt(magnitude(eta - 1.0f) / ((eta + 1.0f) * LARGEST_CONTRAST)); }
INLINE Float ior_at(Float coordinate) { return 2.0f / (1.0f - LARGEST_CONTRAST * square(coordinate)) - 1.0f; }

/// A lobe with Schlick's Fresnel has the albedo f0 total + (1 - f0) grazing.
typedef struct {
    Float total, grazing;
    Float missing;  ///< the lobe is scaled by 1 + f0 missing
} ReflectionEnergy;

INLINE ReflectionEnergy reflection_energy(EnergyTables tables, Float cosine, Float roughness) {
    const Between x = between_nodes(cosine_coordinate(cosine), ENERGY_NODES),
                  y = between_nodes(roughness, ENERGY_NODES);
    const Int index = 2 * (y.node * ENERGY_NODES + x.node);
    const Vec4 low = gather_four(tables.values, index), high = gather_four(tables.values + 2 * ENERGY_NODES, index);
    const Float total = lerp(lerp(low.x, low.z, x.fraction), lerp(high.x, high.z, x.fraction), y.fraction);
    const Float grazing = lerp(lerp(low.y, low.w, x.fraction), lerp(high.y, high.w, x.fraction), y.fraction);
    return (ReflectionEnergy){total, grazing, tables.multiscatter ? 1.0f / total - 1.0f : (Float)0.0f};
}

INLINE Float glass_slice(global const float* slice, Int index, Between x, Between y) {
    const Vec4 low = gather_four(slice, index), high = gather_four(slice + ENERGY_NODES, index);
    return lerp(lerp(low.x, low.y, x.fraction), lerp(high.x, high.y, x.fraction), y.fraction);
}

/// What rough glass is scaled by, so that reflection and refraction together return all light.
INLINE Float glass_compensation(EnergyTables tables, Float cosine, Float roughness, Float eta) {
    if (!tables.multiscatter) return 1.0f;
    const Between x = between_nodes(cosine_coordinate(cosine), ENERGY_NODES),
                  y = between_nodes(roughness, ENERGY_NODES);
    const Between z = between_nodes(eta_coordinate(eta), ENERGY_IOR_NODES);
    const Int index = (eta < 1.0f ? z.node + ENERGY_IOR_NODES : z.node) * ENERGY_SLICE + y.node * ENERGY_NODES + x.node;
    global const float* glass = tables.values + ENERGY_GLASS_START;
    return 1.0f / lerp(glass_slice(glass, index, x, y), glass_slice(glass + ENERGY_SLICE, index, x, y), z.fraction);
}
