// The one way to ask for a material's parameters. PARAMETER_COLOR and the like are their places among its floats, from
// the host's table (scene/parameters.hpp), and MATERIAL_ROWS is how many rows of four a material can have in this
// build.
#pragma once
#include "math/gather.cl"
#include "scene/features.cl"
#include "shared/material.h"

enum { MATERIAL_FLOATS = 4 * MATERIAL_ROWS };

/// A material at one point of each lane.
typedef struct {
    global const float4* rows;
    Int first_row;
    FeatureSet features;
    Float factors[MATERIAL_FLOATS];  ///< from textures and vertex colours

    // In the lobes' frame; material/orientation.cl finds them.
    Vec2 grain;      ///< the unit vector along which anisotropy roughens
    Vec2 coat_lean;  ///< x and y of the coat's normal, as seen from outside
} Material;

/// Without any texture.
INLINE Material plain_material(global const float4* materials, Int first_row, FeatureSet features) {
    Material material = {materials, first_row, features};
#pragma unroll
    for (int place = 0; place < MATERIAL_FLOATS; ++place) material.factors[place] = 1.0f;
    return material;
}

/// One float of each lane's material. Materials never change, so the compiler may merge calls.
__attribute__((const)) REUSED_IF_WIDE Float read_constant(global const float* first, Int first_row) {
    const int own = LANE(int, first_row, 0);
    if (!any_lane(first_row != own)) return first[4 * own];
    Float values;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) LANE(float, values, lane) = first[4 * LANE(uint, first_row, lane)];
    return values;
}

INLINE Float material_constant(const Material* material, int place) {
    if (HAS_COMPACT_CODE) return read_constant((global const float*)material->rows + place, material->first_row);
    // The compiler reads a row once, however many of its places are asked for.
    const Vec4 row = gather_row(material->rows + place / 4, material->first_row);
    return place % 4 == 0 ? row.x : place % 4 == 1 ? row.y : place % 4 == 2 ? row.z : row.w;
}

INLINE Float material_number(const Material* material, int place) {
    return material_constant(material, place) * material->factors[place];
}

INLINE Vec3 material_color(const Material* material, int place) {
    return vec3(material_number(material, place), material_number(material, place + 1),
                material_number(material, place + 2));
}

INLINE Int material_kind(const Material* material) { return bits_as_int(material_constant(material, PLACE_OF_KIND)); }

/// A model's texture of glossiness runs against the roughness.
INLINE void apply_glossiness(Material* material) {
    material->factors[PARAMETER_ROUGHNESS] *= 1.0f - material_number(material, PARAMETER_GLOSSINESS);
}
