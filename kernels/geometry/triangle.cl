// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013), for one ray and four triangles. Space is
// sheared so that the ray is the Z axis. Triangles that share an edge then compute the same products for it, and no
// ray passes between them.
#pragma once
#include "math/single.cl"
#include "shared/mesh.h"

typedef struct {
    UInt axes[3];  ///< which of the mesh's axes become x, y and z
    Vec3 origin;   ///< in that order
    Vec3 shear;
} ShearedRays;

INLINE Vec3 longest_last(Vec3 v, Mask x_is_longest, Mask y_is_longest) {
    return choose(x_is_longest, vec3(v.y, v.z, v.x), choose(y_is_longest, vec3(v.z, v.x, v.y), v));
}

INLINE ShearedRays shear_rays(Vec3 origin, Vec3 direction) {
    const Vec3 size = vec3(magnitude(direction.x), magnitude(direction.y), magnitude(direction.z));
    const Mask x = (size.x > size.y) & (size.x > size.z), y = size.y > size.z;
    const Vec3 axes = longest_last(vec3(0.0f, 1.0f, 2.0f), x, y), way = longest_last(direction, x, y);
    const Float per_z = 1.0f / way.z;
    return (ShearedRays){{bits_as_uint(to_int(axes.x)), bits_as_uint(to_int(axes.y)), bits_as_uint(to_int(axes.z))},
                         longest_last(origin, x, y),
                         vec3(way.x * per_z, way.y * per_z, per_z)};
}

typedef struct {
    float4 x, y, z;
} ShearedCorner;

INLINE ShearedCorner shear_corner(const ShearedRays* rays, uint lane, global const float4* corner) {
    const float4 x = corner[LANE(uint, rays->axes[0], lane)] - LANE(float, rays->origin.x, lane),
                 y = corner[LANE(uint, rays->axes[1], lane)] - LANE(float, rays->origin.y, lane),
                 z = corner[LANE(uint, rays->axes[2], lane)] - LANE(float, rays->origin.z, lane);
    return (ShearedCorner){x - LANE(float, rays->shear.x, lane) * z, y - LANE(float, rays->shear.y, lane) * z, z};
}

typedef struct {
    uint hits;  ///< a bit for each triangle
    float4 distance;
    float4 second, third;  ///< those corners' barycentric weights
    float4 turning;        ///< negative where the ray sees the corners clockwise
} PacketHits;

INLINE PacketHits hit_packet(const ShearedRays* rays, uint lane, global const TrianglePacket* packet, float limit) {
    const ShearedCorner a = shear_corner(rays, lane, packet->corners[0]),
                        b = shear_corner(rays, lane, packet->corners[1]),
                        c = shear_corner(rays, lane, packet->corners[2]);
    // The products are compared, not subtracted: a fused multiply-add would round the two sides of an edge differently.
    const float4 cb = c.x * b.y, bc = b.x * c.y, ac = a.x * c.y, ca = c.x * a.y, ba = b.x * a.y, ab = a.x * b.y;
    const int4 inside = ((cb >= bc) & (ac >= ca) & (ba >= ab)) | ((cb <= bc) & (ac <= ca) & (ba <= ab));
    if (LANES == 1 && bits_of_four(inside) == 0) return (PacketHits){0};
    const float4 u = cb - bc, v = ac - ca, w = ba - ab, area = u + v + w, per_area = 1.0f / area;
    const float per_z = LANE(float, rays->shear.z, lane);
    const float4 second = v * per_area, third = w * per_area;
    const float4 distance = (u * per_area * a.z + second * b.z + third * c.z) * per_z;
    return (PacketHits){bits_of_four(inside & (distance > 0.0f) & (distance < limit)), distance, second, third,
                        area * per_z};
}

INLINE float3 triangle_corner(global const TrianglePacket* packets, int triangle, int corner) {
    global const float* values = (global const float*)packets[triangle >> 2].corners[corner] + (triangle & 3);
    return (float3)(values[0], values[4], values[8]);
}
