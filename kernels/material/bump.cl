// A texture of heights tilts the normal as if it raised the surface. One lane at a time.
#pragma once
#include "material/textures.cl"

/// How fast a channel grows with u and with v: its rise over one texel, which is continuous from texel to texel.
INLINE float2 texture_slope(const Scene* scene, global const Texture* texture, int channel, float2 uv) {
    float2 at = texture_position(texture, uv), slope = 0.0f;
    texture = tile_under(texture, &at);
    const float2 size = (float2)(texture->width, texture->height);
    at -= floor(at);  // half a texel would be lost in a large coordinate
    for (int i = 0; i < 4; ++i) {
        const float2 step = (i & 2 ? (float2)(0.0f, 1.0f) : (float2)(1.0f, 0.0f)) * (i & 1 ? -1.0f : 1.0f);
        slope += step * size * component(image_lookup(texels_of(scene), texture, at + 0.5f * step / size), channel);
    }
    return texture->to_u.xy * slope.x + texture->to_v.xy * slope.y;
}

/// `normal` points outwards, and a normal map may have tilted it already.
INLINE float3 bumped(const Scene* scene, global const float* constants, const Patch* patch, float3 normal) {
    global const Texture* texture = texture_for(scene, constants, PARAMETER_BUMP);
    if (!texture) return normal;
    const int channel = lowest_bit(bits_of_four(places_of(texture) == PARAMETER_BUMP));
    const float2 slope = texture_slope(scene, texture, channel, uv_at(scene, patch->where, texture->uv_set)) *
                         (constants[PARAMETER_BUMP] * constants[PARAMETER_BUMP_HEIGHT]);
    const float4 rises = uv_steps(scene, patch->where, texture->uv_set) * slope.xyxy;
    const float3 across_first = cross(patch->edges[1], patch->normal),
                 across_second = cross(patch->normal, patch->edges[0]);
    const float3 gradient = (across_first * (rises.x + rises.y) + across_second * (rises.z + rises.w)) /
                            dot_single(patch->edges[0], across_first);
    return unit_or(normal - gradient * dot_single(normal, patch->normal), normal);
}
