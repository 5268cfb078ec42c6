#pragma once
#include "shared/portable.h"
SHARED_BEGIN

enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR };
enum { TEXTURE_SRGB = 1, TEXTURE_NEAREST = 2, TEXTURE_ON_DEMAND = 4, TEXTURE_LAST = 8 };
/// Flags of normal maps.
enum { TEXTURE_GREEN_DOWN = 16, TEXTURE_TURNS_GIVEN_TANGENTS = 32 };
enum { DEPTH_BYTE, DEPTH_WORD, DEPTH_HALF, DEPTH_SINGLE };

/// One lookup in an image, which may serve several parameters. Those of one material stand side by side.
typedef struct {
    float4 to_u, to_v;       ///< each times (u, v, 1, 0)
    float4 lowest, highest;  ///< what each channel is kept between
    int places[4];           ///< for each channel, the one of the material's floats that it multiplies, or -1
    uint first_texel;        ///< in words of four bytes
    int width, height;
    int uv_set;
    int wrap_u, wrap_v;
    int flags;
    int depth;
} Texture;
ASSERT_SIZE(Texture, 112);

/// The array of texels begins with the linear values, as floats, of the 256 levels of sRGB.
enum { SRGB_LEVELS = 256 };

SHARED_END
