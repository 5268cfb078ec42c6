// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013), for one ray and four triangles. Space is
// sheared so that the ray is the Z axis. Triangles that share an edge then compute the same products for it, and no
// ray passes between them.
#pragma once
#include "math/single.cl"
#include "shared/mesh.h"

typedef struct {
    int3 axes;      ///< which of the mesh's axes become x, y and z
    float3 origin;  ///< in that order
    float3 shear;
} ShearedRay;

INLINE ShearedRay shear_ray(float3 origin, float3 direction) {
    const float3 size = fabs(direction);
    int3 axes = (int3)(0, 1, 2);
    if (size.x > size.y && size.x > size.z) {
        axes = axes.yzx, origin = origin.yzx, direction = direction.yzx;
    } else if (size.y > size.z) {
        axes = axes.zxy, origin = origin.zxy, direction = direction.zxy;
    }
    return (ShearedRay){axes, origin, (float3)(direction.xy, 1.0f) / direction.z};
}

typedef struct {
    float4 x, y, z;
} ShearedCorner;

INLINE ShearedCorner shear_corner(ShearedRay ray, global const float4* corner) {
    const float4 z = corner[ray.axes.z] - ray.origin.z;
    return (ShearedCorner){(corner[ray.axes.x] - ray.origin.x) - ray.shear.x * z,
                           (corner[ray.axes.y] - ray.origin.y) - ray.shear.y * z, z * ray.shear.z};
}

typedef struct {
    uint hits;  ///< a bit for each triangle
    float4 distance;
    float4 second, third;  ///< those corners' barycentric weights
    uint along_winding;    ///< a bit for each triangle whose corners the ray sees clockwise
} PacketHits;

INLINE PacketHits hit_packet(ShearedRay ray, global const TrianglePacket* packet, float limit) {
    const ShearedCorner a = shear_corner(ray, packet->corners[0]), b = shear_corner(ray, packet->corners[1]),
                        c = shear_corner(ray, packet->corners[2]);
    // The products are compared, not subtracted: a fused multiply-add would round the two sides of an edge differently.
    const float4 cb = c.x * b.y, bc = b.x * c.y, ac = a.x * c.y, ca = c.x * a.y, ba = b.x * a.y, ab = a.x * b.y;
    const int4 inside = ((cb >= bc) & (ac >= ca) & (ba >= ab)) | ((cb <= bc) & (ac <= ca) & (ba <= ab));
    PacketHits found = {bits_of_four(inside)};
    if (found.hits == 0) return found;
    const float4 u = fabs(cb - bc), v = fabs(ac - ca), w = fabs(ba - ab), per_area = 1.0f / (u + v + w);
    const uint turning = bits_of_four((cb - bc) + (ac - ca) + (ba - ab) < 0.0f);
    found.along_winding = ray.shear.z > 0.0f ? turning : ~turning;
    found.second = v * per_area;
    found.third = w * per_area;
    found.distance = u * per_area * a.z + found.second * b.z + found.third * c.z;
    found.hits &= bits_of_four((found.distance > 0.0f) & (found.distance < limit));
    return found;
}

INLINE float3 triangle_corner(global const TrianglePacket* packets, int triangle, int corner) {
    global const float* values = (global const float*)packets[triangle >> 2].corners[corner] + (triangle & 3);
    return (float3)(values[0], values[4], values[8]);
}
