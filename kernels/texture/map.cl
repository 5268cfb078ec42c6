// The texels of the environment map, as an image2d_t (MAP_IS_IMAGE) or as a buffer of RGB floats.
#pragma once
#include "math/gather.cl"

#if MAP_IS_IMAGE
#define MapTexels read_only image2d_t
constant sampler_t exact_texel = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
INLINE float4 map_texel(MapTexels texels, uint width, uint x, uint y) {
    return read_imagef(texels, exact_texel, (int2)(x, y));
}
#else
#define MapTexels global const float*
/// The fourth float is the next texel's, or padding.
INLINE float4 map_texel(MapTexels texels, uint width, uint x, uint y) { return vload4(0, texels + 3 * (y * width + x)); }
#endif

/// Bilinear, wrapping in u (from 0 to 2) and stopping at the poles. It blends by itself because samplers keep only
/// 8 bits of the weights, and beside a sun those steps show.
INLINE Vec3 map_bilinear(MapTexels texels, int width, int height, Vec2 uv) {
    // Counted from the centre of the texel before the first, so that truncation rounds down. Clamping catches NaN.
    const Float x = clamped(uv.x >= 1.0f ? uv.x - 1.0f : uv.x, 0.0f, 1.0f) * (float)width + 0.5f;
    const Float y = clamped(uv.y, 0.0f, 1.0f) * (float)height + 0.5f;
    const Int column = to_int(x), row = to_int(y);
    Int left = column == 0 ? width - 1 : column - 1, right = column == width ? 0 : column;
    Int top = max(row - 1, 0), bottom = min(row, height - 1);
    Float across = x - to_float(column), down = y - to_float(row);

    float4 colors[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        const uint x0 = LANE(uint, left, lane), x1 = LANE(uint, right, lane);
        const uint y0 = LANE(uint, top, lane), y1 = LANE(uint, bottom, lane);
        const float s = LANE(float, across, lane), t = LANE(float, down, lane);
        const float4 upper = map_texel(texels, width, x0, y0) * (1.0f - s) + map_texel(texels, width, x1, y0) * s;
        const float4 lower = map_texel(texels, width, x0, y1) * (1.0f - s) + map_texel(texels, width, x1, y1) * s;
        colors[lane] = upper * (1.0f - t) + lower * t;
    }
    return xyz(transpose(colors));
}
