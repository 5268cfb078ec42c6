// The texels of the environment map, as an image2d_t (MAP_IS_IMAGE) or as a buffer of RGB floats.
#pragma once
#include "math/gather.cl"

#if MAP_IS_IMAGE
#define MapTexels read_only image2d_t
constant sampler_t exact_texel = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__opencl_c_images)
// PoCL 7 has this function, but declares it only for OpenCL C 3.0.
float4 __attribute__((overloadable)) read_imagef(read_only image2d_t image, sampler_t sampler, int2 place);
#endif
#else
#define MapTexels global const float*
#endif

/// Names a texel. In a buffer, it is where the texel's floats begin.
typedef Int TexelAddress;

INLINE TexelAddress texel_address(int width, Int column, Int row) {
    return MAP_IS_IMAGE ? row << 16 | column : bits_as_int(3u * bits_as_uint(row * width + column));
}

/// A map outgrows a CPU's caches. Work done between this and `read_texel` hides the wait for memory.
INLINE void send_for_texel(MapTexels texels, TexelAddress address) {
#if !MAP_IS_IMAGE
    // Both ends of the four floats that will be read, which may lie in two cache lines.
    prefetch_lanes(texels, address);
    prefetch_lanes(texels + 3, address);
#endif
}

INLINE Vec3 read_texel(MapTexels texels, TexelAddress address) {
#if MAP_IS_IMAGE
    float4 rows[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        const int packed = LANE(int, address, lane);
        rows[lane] = read_imagef(texels, exact_texel, (int2)(packed & 0xffff, packed >> 16));
    }
    return xyz(transpose(rows));
#else
    return xyz(gather_four(texels, address));
#endif
}

/// The four texels round a point, and how far it is from the first.
typedef struct {
    Int left, right, upper, lower;
    Float across, down;
} Footprint;

/// Wraps in u, which may run from 0 to 2, and stops at the poles.
INLINE Footprint footprint_at(int width, int height, Vec2 uv) {
    // Counted from the centre of the texel before the first, so that truncation rounds down. Clamping catches NaN.
    const Float x = clamped(uv.x >= 1.0f ? uv.x - 1.0f : uv.x, 0.0f, 1.0f) * (float)width + 0.5f;
    const Float y = clamped(uv.y, 0.0f, 1.0f) * (float)height + 0.5f;
    const Int column = to_int(x), row = to_int(y);
    return (Footprint){column == 0 ? width - 1 : column - 1, column == width ? 0 : column, max(row - 1, (Int)0),
                       min(row, (Int)(height - 1)),          x - to_float(column),         y - to_float(row)};
}

/// It blends by itself because samplers keep only 8 bits of the weights, and beside a sun those steps show.
INLINE Vec3 read_bilinear(MapTexels texels, int width, int height, Vec2 uv) {
    const Footprint at = footprint_at(width, height, uv);
    return blend(blend(read_texel(texels, texel_address(width, at.left, at.upper)),
                       read_texel(texels, texel_address(width, at.right, at.upper)), at.across),
                 blend(read_texel(texels, texel_address(width, at.left, at.lower)),
                       read_texel(texels, texel_address(width, at.right, at.lower)), at.across),
                 at.down);
}

/// The column and the row.
INLINE Vec2 place_of_texel(int width, TexelAddress address) {
    if (MAP_IS_IMAGE) return vec2(to_float(address & 0xffff), to_float(address >> 16));
    const Int index = address / 3, row = index / width;
    return vec2(to_float(index - row * width), to_float(row));
}
