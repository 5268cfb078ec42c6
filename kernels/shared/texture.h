#pragma once
#include "shared/portable.h"
SHARED_BEGIN

enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR };
enum { TEXTURE_SRGB = 1, TEXTURE_NEAREST = 2, TEXTURE_ON_DEMAND = 4, TEXTURE_LAST = 8 };
/// Flags of normal maps.
enum { TEXTURE_GREEN_DOWN = 16, TEXTURE_TURNS_GIVEN_TANGENTS = 32 };
/// Flags of a colour whose alpha is in use: the lookup multiplies by it before blending, or the file has done so.
enum { TEXTURE_WEIGHTED = 64, TEXTURE_PREMULTIPLIED = 128 };
enum { DEPTH_BYTE, DEPTH_WORD, DEPTH_HALF, DEPTH_SINGLE };

/// One lookup in an image, which may serve several parameters. Those of one material stand side by side.
typedef struct {
    float4 to_u, to_v;       ///< each times (u, v, 1, 0)
    float4 lowest, highest;  ///< what each channel is kept between
    int places[4];           ///< for each channel, the one of the material's floats that it multiplies, or -1
    uint first_texel;        ///< in words of four bytes; with pages, in blocks
    int width, height;
    int uv_set;
    int wrap_u, wrap_v;
    int flags;
    int depth;
    int tiles;        ///< how many lookups serve a unit square each in its place; they are sorted by row and column
    int first_tile;   ///< counted from this lookup
    int column, row;  ///< of a tile, to the right and upwards
} Texture;
ASSERT_SIZE(Texture, 128);

/// The array of texels begins with the linear values, as floats, of the 256 levels of sRGB.
enum { SRGB_LEVELS = 256 };

/// An array that one buffer or 32 bits of words cannot hold is cut into pages, a buffer each, wherever an image happens
/// to be. A page has 2^n words, and n follows the table of sRGB. Images then start at whole blocks. OpenCL 1.2 allows a
/// buffer a quarter of the memory, so a page has more than an eighth.
enum { TEXEL_PAGES = 8, TEXEL_BLOCK_WORDS = 64 };

SHARED_END
