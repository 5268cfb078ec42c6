#pragma once
#include "math/vector.cl"
#include "shared/bake.h"

/// On the cube, for a place in texels from the side's top left corner.
INLINE Vec3 point_on_side(CubeSide side, uint size, Float x, Float y) {
    const Vec3 across = add_scaled(broadcast(side.out), broadcast(side.right), x * (2.0f / size) - 1.0f);
    return add_scaled(across, broadcast(side.down), y * (2.0f / size) - 1.0f);
}
