// Textures: four channels a texel, all in one array. There are no mip maps, since a pixel's many samples filter them.
#pragma once
#include "math/single.cl"
#include "shared/texture.h"
#include "texture/pages.cl"
#include "texture/tiles.cl"

/// A coordinate brought into the first period of its wrap mode, in texels.
INLINE float wrapped_coordinate(float coordinate, int size, int wrap) {
    if (wrap == WRAP_REPEAT) coordinate -= floor(coordinate);
    if (wrap == WRAP_MIRROR) coordinate = fabs(coordinate - 2.0f * floor(0.5f * coordinate + 0.5f));
    return (coordinate > 0.0f ? min(coordinate, 1.0f) : 0.0f) * size;
}

/// For an index from -1 to `size`.
INLINE int wrapped_index(int index, int size, int wrap) {
    if (index < 0) return wrap == WRAP_REPEAT ? size - 1 : 0;
    if (index >= size) return wrap == WRAP_REPEAT ? 0 : size - 1;
    return index;
}

COLD float4 deep_texel(global const uint* first, int depth, uint index, bool srgb) {
    const float4 texel = depth == DEPTH_WORD   ? convert_float4(((global const ushort4*)first)[index]) * (1.0f / 65535)
                         : depth == DEPTH_HALF ? vload_half4(index, (global const half*)first)
                                               : ((global const float4*)first)[index];
    if (!srgb) return texel;
    const float4 curved = pow((greater4(texel, 0.0f) + 0.055f) * (1.0f / 1.055f), (float4)2.4f);
    return (float4)((texel <= 0.04045f ? texel * (1.0f / 12.92f) : curved).xyz, texel.w);
}

INLINE float4 decoded_texel(Texels texels, global const Texture* texture, uint index) {
#if HAS_TEXEL_PAGES
    global const uint* words = texels.is_paged ? texel_in_pages(texels, texture, index) : texels.first;
    global const float* linear = (global const float*)texels.first;
    const uint first = texels.is_paged ? 0 : texture->first_texel, onward = texels.is_paged ? 0 : index;
#else
    global const uint* words = texels;
    global const float* linear = (global const float*)texels;
    const uint first = texture->first_texel, onward = index;
#endif
    const bool srgb = texture->flags & TEXTURE_SRGB;
    if (HAS_DEEP_TEXTURES && texture->depth != DEPTH_BYTE)
        return deep_texel(words + first, texture->depth, onward, srgb);
    const uchar4 bytes = as_uchar4(words[first + onward]);
    if (!srgb) return convert_float4(bytes) * (1.0f / 255);
    return (float4)(linear[bytes.x], linear[bytes.y], linear[bytes.z], bytes.w * (1.0f / 255));
}

INLINE float2 texture_position(global const Texture* texture, float2 uv) {
    return (float2)(dot_single(texture->to_u.xyz, (float3)(uv, 1.0f)),
                    dot_single(texture->to_v.xyz, (float3)(uv, 1.0f)));
}

/// Blends two texels so that each colour counts by its alpha, if `weighted`. Twice over, that is the bilinear mean of
/// premultiplied colours, divided by the mean alpha.
INLINE float4 blended_texels(float4 a, float4 b, float share, bool weighted) {
    const float4 mean = mix(a, b, share);
    if (!weighted || a.w == b.w || mean.w <= 0.0f) return mean;
    return (float4)(mix(a.xyz, b.xyz, clamp(share * b.w / mean.w, 0.0f, 1.0f)), mean.w);
}

/// `at` runs from 0 to 1 over the image. Colours are made linear before they are blended.
static float4 image_lookup(Texels texels, global const Texture* texture, float2 at) {
    const int width = texture->width, height = texture->height;
    const float x = wrapped_coordinate(at.x, width, texture->wrap_u),
                y = wrapped_coordinate(at.y, height, texture->wrap_v);
    if (texture->flags & TEXTURE_NEAREST)
        return decoded_texel(texels, texture, min((int)y, height - 1) * width + min((int)x, width - 1));
    const int column = (int)(x + 0.5f), row = (int)(y + 0.5f);
    const float across = x + 0.5f - column, down = y + 0.5f - row;
    const uint left = wrapped_index(column - 1, width, texture->wrap_u),
               right = wrapped_index(column, width, texture->wrap_u);
    const uint upper = wrapped_index(row - 1, height, texture->wrap_v) * width;
    const uint lower = wrapped_index(row, height, texture->wrap_v) * width;
    const bool weighted = HAS_CUTOUTS && (texture->flags & TEXTURE_WEIGHTED);
    const float4 above = blended_texels(decoded_texel(texels, texture, upper + left),
                                        decoded_texel(texels, texture, upper + right), across, weighted);
    const float4 below = blended_texels(decoded_texel(texels, texture, lower + left),
                                        decoded_texel(texels, texture, lower + right), across, weighted);
    return blended_texels(above, below, down, weighted);
}

INLINE float4 texture_lookup(Texels texels, global const Texture* texture, float2 uv) {
    float2 at = texture_position(texture, uv);
    texture = tile_under(texture, &at);
    float4 value = image_lookup(texels, texture, at);
    if (HAS_CUTOUTS && HAS_DEEP_TEXTURES && (texture->flags & TEXTURE_PREMULTIPLIED) && value.w > 0.0f)
        value = (float4)(value.xyz / value.w, value.w);
    return lesser4(greater4(value, texture->lowest), texture->highest);
}
