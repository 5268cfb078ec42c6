// Where a point of a shape lies in its textures, and which way they run there. One lane at a time.
#pragma once
#include "geometry/mesh_surface.cl"

INLINE float2 uv_at(const Scene* scene, Spot spot, int set) { return mesh_uv(scene, spot.on_mesh, set); }

/// Unit vectors towards a picture's right and its top, at right angles to the normal.
typedef struct {
    float3 rightwards, upwards;
} Tangents;

INLINE Tangents tangents_at(const Scene* scene, const Patch* patch, int set) {
    const MeshPoint at = patch->spot.on_mesh;
    const float3 normal = patch->normal;
    float3 rightwards;
    float upwards_sign;
    if (has_attribute(at, VERTEX_TANGENT)) {
        const float4 tangent = interpolated(scene, at, VERTEX_TANGENT);
        rightwards = direction_from_local(at.instance, tangent.xyz);
        upwards_sign = tangent.w * handedness(at.instance);
    } else {
        const float2 first = vertex_uv(scene, at, set, at.vertices.x);
        const float2 s = vertex_uv(scene, at, set, at.vertices.y) - first,
                     t = vertex_uv(scene, at, set, at.vertices.z) - first;
        const float orientation = s.x * t.y - s.y * t.x < 0.0f ? -1.0f : 1.0f;
        rightwards = (patch->edges[0] * t.y - patch->edges[1] * s.y) * orientation;
        upwards_sign = -orientation * handedness(at.instance);  // v runs down the image
    }
    rightwards = unit_or(rightwards - normal * dot_single(rightwards, normal), 0.0f);
    return (Tangents){rightwards, cross(normal, rightwards) * (upwards_sign < 0.0f ? -1.0f : 1.0f)};
}
