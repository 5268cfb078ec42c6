// Finds the cell of a point. The grid is finest in the middle of what the camera's paths visit, and reaches to
// infinity.
#pragma once
#include "light/light.cl"

/// Its six bits, each followed by room for two more.
INLINE Int box_bits_along(Float offset) {
    const Float squeezed = offset * inverse_sqrt(1.0f + square(offset));
    Int bits = to_int(clamped((squeezed + 1.0f) * (0.5f * GRID_SIDE), 0.0f, GRID_SIDE - 1));
    bits = (bits | bits << 8) & 0xf00f;
    bits = (bits | bits << 4) & 0xc30c3;
    return (bits | bits << 2) & 0x249249;
}

INLINE Int facing_of(Receiver receiver) {
    const Vec3 normal = receiver.surface->normal;
    const Float most = largest(vec3(magnitude(normal.x), magnitude(normal.y), magnitude(normal.z)));
    const Mask is_x = magnitude(normal.x) == most, is_y = magnitude(normal.y) == most;
    const Int axis = is_x ? (Int)0 : is_y ? (Int)1 : (Int)2;
    const Float along = is_x ? normal.x : is_y ? normal.y : normal.z;
    return receiver.all_ways ? (Int)(GRID_FACINGS - 1) : 2 * axis + (along > 0.0f ? (Int)1 : (Int)0);
}

INLINE Int place_of(constant Guiding* guiding, Receiver receiver) {
    const Vec3 offset = scale(subtract(receiver.surface->position, broadcast(guiding->grid)), guiding->grid.w);
    return facing_of(receiver) << BOX_BITS | box_bits_along(offset.x) << 2 | box_bits_along(offset.z) << 1 |
           box_bits_along(offset.y);
}

INLINE Int cell_of(global const ushort* cell_of_place, Int place) {
    Int cell;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) LANE(int, cell, lane) = cell_of_place[LANE(uint, place, lane)];
    return cell;
}
