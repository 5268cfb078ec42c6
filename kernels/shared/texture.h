#pragma once
#include "shared/portable.h"
SHARED_BEGIN

enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR };

typedef struct {
    float4 to_u, to_v;  ///< each times (u, v, 1, 0)
    uint first_texel;
    int width, height;  ///< 0: there is no texture
    int uv_set;
    int wrap_u, wrap_v;
    int nearest;
    int unused;
} Texture;
ASSERT_SIZE(Texture, 64);

enum {
    TEXTURE_COLOR,
    TEXTURE_EMISSION,
    TEXTURE_METALLIC_ROUGHNESS,
    TEXTURE_NORMAL,
    TEXTURE_TRANSMISSION,
    TEXTURE_CLEARCOAT,
    TEXTURE_CLEARCOAT_ROUGHNESS,
    TEXTURE_ROLES
};
enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND };

typedef struct {
    Texture textures[TEXTURE_ROLES];
    float normal_scale;
    int alpha_mode;
    float alpha, alpha_cutoff;
} Texturing;
ASSERT_SIZE(Texturing, 464);

/// The array of texels begins with the linear values, as floats, of the 256 levels of sRGB.
enum { SRGB_LEVELS = 256 };

SHARED_END
