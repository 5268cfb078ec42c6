// A texture with an image for each unit square of its coordinates, as UDIM has it.
#pragma once
#include "math/single.cl"
#include "shared/texture.h"

/// Null if there is none.
static global const Texture* tile_in_square(global const Texture* texture, int column, int row) {
    global const Texture* tile = texture + texture->first_tile;
    for (int count = texture->tiles; count > 1; count -= count / 2) {
        global const Texture* later = tile + count / 2;
        if (later->row < row || (later->row == row && later->column <= column)) tile = later;
    }
    return tile->column == column && tile->row == row ? tile : 0;
}

/// The lookup that serves `at`, which is then relative to it: a tile, or else the texture itself.
INLINE global const Texture* tile_under(global const Texture* texture, float2* at) {
    if (!HAS_TILES || texture->tiles == 0) return texture;
    // Faces end on a tile's very edge, and rounding puts their points beyond it.
    const float margin = 1e-4f, farthest = 1e6f;
    for (int i = 0; i < 5; ++i) {
        const float2 nudge = i == 0 ? (float2)(0.0f) : (float2)(i & 1 ? margin : -margin, i & 2 ? margin : -margin);
        const float2 corner = floor(clamp(*at + nudge, -farthest, farthest));
        global const Texture* tile = tile_in_square(texture, (int)corner.x, -(int)corner.y);
        if (!tile) continue;
        *at -= corner;
        return tile;
    }
    return texture;
}
