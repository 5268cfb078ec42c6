// How much light one GGX scattering returns. The rest would have bounced between facets; scaling a lobe up by it
// gives that back (Turquin, "Practical Multiple Scattering Compensation for Microfacet Models", 2019).
// entry/energy_tables.cl computes the tables.
#pragma once
#include "math/table.cl"
#include "shared/material.h"

typedef struct {
    global const float* values;
    bool multiscatter;
} EnergyTables;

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

/// The same for stretched facets. `view` is in axes whose x is the long one.
INLINE ReflectionEnergy stretched_energy(EnergyTables tables, Vec3 view, Float roughness, Float anisotropy) {
    const Float along = magnitude(view.x) * inverse_sqrt(greater(square(view.x) + square(view.y), FLT_MIN));
    const Between x = between_nodes(cosine_coordinate(view.z), STRETCHED_COSINES),
                  y = between_nodes(cosine_coordinate(along), STRETCHED_AZIMUTHS),
                  z = between_nodes(roughness, STRETCHED_STEPS), w = between_nodes(anisotropy, STRETCHED_STEPS);
    Float total = 0.0f, grazing = 0.0f;
#pragma unroll 1
    for (int corner = 0; corner < 8; ++corner) {
        const int dy = corner & 1, dz = corner >> 1 & 1, dw = corner >> 2;
        const Int row = ((w.node + dw) * STRETCHED_STEPS + z.node + dz) * STRETCHED_AZIMUTHS + y.node + dy;
        const Vec4 pairs = gather_four(tables.values + ENERGY_STRETCHED_START, 2 * (row * STRETCHED_COSINES + x.node));
        const Float weight = (dy ? y.fraction : 1.0f - y.fraction) * (dz ? z.fraction : 1.0f - z.fraction) *
                             (dw ? w.fraction : 1.0f - w.fraction);
        total += weight * lerp(pairs.x, pairs.z, x.fraction);
        grazing += weight * lerp(pairs.y, pairs.w, x.fraction);
    }
    return (ReflectionEnergy){total, grazing, tables.multiscatter ? 1.0f / total - 1.0f : (Float)0.0f};
}

/// Of white fibres. `place` runs from 0 at their least roughness to 1.
INLINE Float sheen_albedo(EnergyTables tables, Float cosine, Float place) {
    return table_bilinear(tables.values, (Int)ENERGY_SHEEN_START, ENERGY_NODES,
                          between_nodes(sqrt(cosine_coordinate(cosine)), ENERGY_NODES),
                          between_nodes(sqrt(place), ENERGY_NODES));
}

/// What rough glass is scaled by, so that reflection and refraction together return all light.
INLINE Float glass_compensation(EnergyTables tables, Float cosine, Float roughness, Float eta) {
    if (!tables.multiscatter) return 1.0f;
    const Between x = between_nodes(cosine_coordinate(cosine), ENERGY_NODES),
                  y = between_nodes(roughness, ENERGY_NODES);
    const Between z = between_nodes(eta_coordinate(eta), ENERGY_IOR_NODES);
    const Int slice = ENERGY_GLASS_START + (eta < 1.0f ? z.node + ENERGY_IOR_NODES : z.node) * ENERGY_SLICE;
    return 1.0f / lerp(table_bilinear(tables.values, slice, ENERGY_NODES, x, y),
                       table_bilinear(tables.values, slice + ENERGY_SLICE, ENERGY_NODES, x, y), z.fraction);
}
