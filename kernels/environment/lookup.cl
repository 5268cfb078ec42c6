// The map's radiance in a direction.
//
// A bilinear lookup is the mean of the nearest texel over a square of one texel's size. So a ray that stands for a wide
// lobe reads one texel, at a random point of that square: the same light on average, for a third of the memory traffic.
#pragma once
#include "math/trig.cl"
#include "shared/environment.h"
#include "texture/map.cl"

/// u runs from 0 to 2.
INLINE Vec2 environment_uv(constant Environment* environment, Vec3 direction) {
    // acos(y) would lose half its digits near the poles.
    const Float from_axis = sqrt(square(direction.x) + square(direction.z));
    return vec2(atan2_turns(direction.z, direction.x) + (0.5f + environment->u_shift),
                2.0f * atan2_turns(from_axis, direction.y));
}

/// Of a point that is given in texels. One beyond a pole is folded back, which is how lookups stop there.
/// `sine` receives that of its angle from the pole.
INLINE Vec3 direction_at(constant Environment* environment, Vec2 place, Float* sine) {
    const Vec2 around = unit_circle(place.x * environment->texel_width - (0.5f + environment->u_shift));
    const Vec2 polar = unit_circle(place.y * (0.5f * environment->texel_height));
    *sine = magnitude(polar.y);
    return vec3(*sine * around.x, polar.x, *sine * around.y);
}

REUSED Vec3 environment_radiance(constant Environment* environment, MapTexels texels, Vec3 direction) {
    return scale(read_bilinear(texels, environment->width, environment->height, environment_uv(environment, direction)),
                 environment->intensity);
}

/// Whether a lobe of this pdf is narrower than a texel. It sees the map sharply, through `sharp_radiance`.
INLINE Mask is_sharp(constant Environment* environment, Float pdf) {
    return pdf * environment->texel_solid_angle > 1.0f;
}

/// A point of a texel's square, from its centre.
INLINE Vec2 blur_offset(UInt bits) {
    return vec2((to_float(bits_as_int(bits & 0xffffu)) - 32767.5f) * 0x1p-16f,
                (to_float(bits_as_int(bits >> 16)) - 32767.5f) * 0x1p-16f);
}

/// One of the four texels that a direction sees, each as likely as its bilinear weight.
REUSED TexelAddress random_texel(constant Environment* environment, Vec3 direction, UInt bits) {
    const Vec2 uv = environment_uv(environment, direction), blur = blur_offset(bits);
    const Float turns = uv.x + 1.0f + blur.x * environment->texel_width;
    const Float x = (turns - to_float(to_int(turns))) * (float)environment->width;
    const Float y = uv.y * (float)environment->height + blur.y;
    return texel_address(environment->width, to_int(clamped(x, 0.0f, environment->width - 1)),
                         to_int(clamped(y, 0.0f, environment->height - 1)));
}

typedef struct {
    Vec3 radiance;
    Float excess;  ///< the luminance above the floor, in the rows that are sampled
} MapLight;

INLINE MapLight texel_light(constant Environment* environment, MapTexels texels, TexelAddress address) {
    const Vec3 texel = read_texel(texels, address);
    const UInt end = bits_as_uint(texel_address(environment->width, 0, environment->sampled_rows));
    const Float excess = greater(luminance(texel) - environment->importance_floor, 0.0f);
    return (MapLight){scale(texel, environment->intensity), bits_as_uint(address) < end ? excess : 0.0f};
}
