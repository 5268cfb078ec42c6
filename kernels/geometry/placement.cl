#pragma once
#include "math/single.cl"
#include "shared/geometry.h"

INLINE float3 placement_origin(Placement placement) {
    return (float3)(placement.rows[0].w, placement.rows[1].w, placement.rows[2].w);
}

/// By the transposed inverse, which keeps a normal outwards under mirroring too.
INLINE float3 normal_from_local(Placement placement, float3 n) {
    return placement.rows[0].xyz * n.x + placement.rows[1].xyz * n.y + placement.rows[2].xyz * n.z;
}
