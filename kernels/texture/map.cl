// The texels of the environment map, as an image2d_t (MAP_IS_IMAGE) or as a buffer of RGB floats.
//
// Lookups are bilinear, wrap in u and stop at the poles. They blend by themselves because samplers keep only 8 bits of
// the weights, and beside a sun those steps show. They come in two halves because a map outgrows a CPU's caches: work
// done between the halves hides the wait for memory.
#pragma once
#include "math/gather.cl"

#if MAP_IS_IMAGE
#define MapTexels read_only image2d_t
constant sampler_t exact_texel = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#else
#define MapTexels global const float*
#endif

typedef struct {
    Int left;
    Int upper, lower;  ///< rows of an image; in a buffer, where the two left texels begin
    Float across, down;
} MapLookup;

/// u may run from 0 to 2.
INLINE MapLookup begin_lookup(MapTexels texels, int width, int height, Vec2 uv) {
    // Counted from the centre of the texel before the first, so that truncation rounds down. Clamping catches NaN.
    const Float x = clamped(uv.x >= 1.0f ? uv.x - 1.0f : uv.x, 0.0f, 1.0f) * (float)width + 0.5f;
    const Float y = clamped(uv.y, 0.0f, 1.0f) * (float)height + 0.5f;
    const Int column = to_int(x), row = to_int(y);
    MapLookup lookup = {column == 0 ? width - 1 : column - 1, max(row - 1, (Int)0), min(row, (Int)(height - 1)),
                        x - to_float(column), y - to_float(row)};
#if !MAP_IS_IMAGE
    lookup.upper = 3 * (lookup.upper * width + lookup.left);
    lookup.lower = 3 * (lookup.lower * width + lookup.left);
    // Both ends of the eight floats that will be read: nearly half of the time they lie in two cache lines.
#pragma unroll
    for (int end = 0; end <= 7; end += 7) {
        prefetch_lanes(texels + end, lookup.upper);
        prefetch_lanes(texels + end, lookup.lower);
    }
#endif
    return lookup;
}

/// The RGB of a texel and of the one to its right, then two floats of no meaning.
INLINE float8 texel_pair(MapTexels texels, int width, int left, uint row, bool may_wrap) {
    const int step = may_wrap && left == width - 1 ? 1 - width : 1;
#if MAP_IS_IMAGE
    const float4 first = read_imagef(texels, exact_texel, (int2)(left, row));
    return (float8)(first.xyz, read_imagef(texels, exact_texel, (int2)(left + step, row)), 0.0f);
#else
    if (!may_wrap) return vload8(0, texels + row);
    return (float8)(vload3(0, texels + row), vload4(0, texels + row + 3 * step), 0.0f);
#endif
}

INLINE void blend_rows(MapTexels texels, int width, MapLookup lookup, bool may_wrap, float8 pairs[LANES]) {
    Float up = 1.0f - lookup.down;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        const int left = LANE(int, lookup.left, lane);
        pairs[lane] =
            texel_pair(texels, width, left, LANE(uint, lookup.upper, lane), may_wrap) * LANE(float, up, lane) +
            texel_pair(texels, width, left, LANE(uint, lookup.lower, lane), may_wrap) * LANE(float, lookup.down, lane);
    }
}

INLINE Vec3 finish_lookup(MapTexels texels, int width, MapLookup lookup) {
    float8 pairs[LANES];
    if (MAP_IS_IMAGE || LANES == 1 || any_lane(lookup.left == width - 1)) {
        blend_rows(texels, width, lookup, true, pairs);
    } else {
        blend_rows(texels, width, lookup, false, pairs);
    }
    float4 fronts[LANES], backs[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        fronts[lane] = pairs[lane].lo;
        backs[lane] = pairs[lane].hi;
    }
    const Vec4 front = transpose(fronts), back = transpose(backs);
    return add_scaled(scale(xyz(front), 1.0f - lookup.across), vec3(front.w, back.x, back.y), lookup.across);
}
