// From directions and texels to their bins, and back.
#pragma once
#include "environment/slots.cl"
#include "shared/guiding.h"

INLINE Int bin_of_direction(constant Environment* environment, Vec3 direction) {
    const Vec2 uv = environment_uv(environment, direction);
    const Int column = to_int(clamped(uv.x, 0.0f, 2.0f) * (float)BIN_COLUMNS) & (BIN_COLUMNS - 1);
    const Int row = to_int(clamped(uv.y * (float)BIN_ROWS, 0.0f, BIN_ROWS - 1));
    return bin_at(column, row);
}

/// Even in longitude and latitude.
INLINE Vec3 direction_in_bin(constant Environment* environment, Int bin, Vec2 within) {
    Float sine;
    return direction_at(environment,
                        vec2((to_float(every_second(bin)) + within.x) * ((float)environment->width / BIN_COLUMNS),
                             (to_float(every_second(bin >> 1)) + within.y) * ((float)environment->height / BIN_ROWS)),
                        &sine);
}

/// One over the pdf of that.
INLINE Float solid_angle_of_bin(Vec3 direction) {
    return (2.0f * PI * PI / BINS) * sqrt(square(direction.x) + square(direction.z) + 1e-12f);
}

INLINE bool has_fine_texels(constant Guiding* guiding) { return guiding->texel_to_bin.x > 0.0f; }

/// The bin whose slots can give a direction that reads `texel`. Bins are made of whole cells of a MapImportance, as
/// prepare/map_bins.cpp has them.
INLINE Int bin_of_texel(constant Guiding* guiding, constant Environment* environment, TexelAddress texel,
                        Vec3 direction) {
    if (!has_fine_texels(guiding)) return bin_of_direction(environment, direction);
    const Vec2 place = place_of_texel(environment->width, texel);
    const float4 factors = guiding->texel_to_bin;
    const Int column = to_int((to_float(to_int((place.x + 0.5f) * factors.x)) + 0.5f) * factors.z);
    const Int row = to_int((to_float(to_int((place.y + 0.5f) * factors.y)) + 0.5f) * factors.w);
    return bin_at(column, row);
}

/// A direction of a bin, the brighter the likelier. Its solid angle is for a bin that is certain to be chosen.
INLINE MapSample sample_in_bin(constant Guiding* guiding, constant Environment* environment, global const MapBins* bins,
                               Int bin, Float u, UInt bits) {
    if (has_fine_texels(guiding)) {
        const Vec4 slot = gather_row(bins->slots[0], bin * SLOTS_OF_BIN + to_int(u * (float)SLOTS_OF_BIN));
        return sample_in_slot(environment, slot, SLOTS_OF_BIN, bits);
    }
    const Vec3 direction = direction_in_bin(environment, bin, vec2(u, unit_float(bits)));
    return (MapSample){random_texel(environment, direction, hash(bits)), direction, solid_angle_of_bin(direction)};
}
