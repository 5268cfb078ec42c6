// Where a point of a shape lies in its textures, and which way they run there. One lane at a time.
#pragma once
#include "geometry/chart.cl"
#include "geometry/mesh_surface.cl"

INLINE float2 uv_at(const Scene* scene, ShapePoint where, int set) {
    return is_on_mesh(where) ? mesh_uv(scene, where.on_mesh, set) : where.uv;
}

/// How the coordinates change along the two edges of a patch: xy along the first, and zw along the second.
INLINE float4 uv_steps(const Scene* scene, ShapePoint where, int set) {
    if (!is_on_mesh(where)) return (float4)(1.0f, 0.0f, 0.0f, 1.0f);
    const MeshPoint at = where.on_mesh;
    const float2 first = vertex_uv(scene, at, set, at.vertices.x);
    return (float4)(vertex_uv(scene, at, set, at.vertices.y) - first, vertex_uv(scene, at, set, at.vertices.z) - first);
}

/// Unit vectors towards a picture's right and its top, at right angles to the normal.
typedef struct {
    float3 rightwards, upwards;
} Tangents;

/// Where u and v grow, and on which side of the first the picture's top lies: 1 for its left, seen from outside.
typedef struct {
    float3 along_u, along_v;
    float upwards_sign;
} UvAxes;

INLINE UvAxes axes_of_tangent(float3 normal, float3 tangent, float upwards_sign) {
    return (UvAxes){tangent, cross(tangent, normal) * upwards_sign, upwards_sign};
}

INLINE bool has_given_tangents(ShapePoint where) {
    return is_on_mesh(where) && has_attribute(where.on_mesh, VERTEX_TANGENT) &&
           where.on_mesh.instance->axes[1].w == 0.0f;
}

INLINE UvAxes uv_axes(const Scene* scene, const Patch* patch, int set) {
    const float3 normal = patch->normal;
    if (!is_on_mesh(patch->where)) {
        const float turn = dot_single(cross(unit_or(patch->edges[1], 0.0f), patch->edges[0]), normal);
        return (UvAxes){patch->edges[0], patch->edges[1], turn < 0.0f ? -1.0f : 1.0f};
    }
    const MeshPoint at = patch->where.on_mesh;
    if (has_given_tangents(patch->where)) {
        const float4 tangent = interpolated(scene, at, VERTEX_TANGENT);
        return axes_of_tangent(normal, direction_from_local(at.instance, tangent.xyz),
                               tangent.w * handedness(at.instance) < 0.0f ? -1.0f : 1.0f);
    }
    const float4 steps = uv_steps(scene, patch->where, set);
    const bool is_clockwise = steps.x * steps.w - steps.y * steps.z < 0.0f;
    const float orientation = is_clockwise ? -1.0f : 1.0f;
    const float upwards_sign = -orientation * handedness(at.instance);  // v runs down the image
    if (at.instance->axes[1].w == set + 1) {
        global const float* made = attribute_values(scene, at, VERTEX_TANGENT) + (is_clockwise ? 3 : 0);
        const float3 tangent = vload3(2 * at.vertices.x, made) * at.weights.x +
                               vload3(2 * at.vertices.y, made) * at.weights.y +
                               vload3(2 * at.vertices.z, made) * at.weights.z;
        return axes_of_tangent(normal, direction_from_local(at.instance, tangent), upwards_sign);
    }
    return (UvAxes){(patch->edges[0] * steps.w - patch->edges[1] * steps.y) * orientation,
                    (patch->edges[1] * steps.x - patch->edges[0] * steps.z) * orientation, upwards_sign};
}

INLINE Tangents tangents_along(float3 normal, float3 rightwards, float upwards_sign) {
    rightwards = unit_or(rightwards - normal * dot_single(rightwards, normal), 0.0f);
    return (Tangents){rightwards, cross(normal, rightwards) * upwards_sign};
}

/// Those of the surface's own coordinates.
REUSED Tangents tangents_at(const Scene* scene, const Patch* patch, int set) {
    const UvAxes axes = uv_axes(scene, patch, set);
    return tangents_along(patch->normal, axes.along_u, axes.upwards_sign);
}

/// Those of a normal map, as its transform turns and mirrors it: towards where its red and its green lean.
INLINE Tangents tangents_of(const Scene* scene, const Patch* patch, global const Texture* texture) {
    UvAxes axes = uv_axes(scene, patch, texture->uv_set);
    const float2 to_u = texture->to_u.xy, to_v = texture->to_v.xy;
    const bool is_turned = to_v.x != 0.0f || to_v.y < 0.0f || to_u.x < 0.0f;
    if (is_turned && (texture->flags & TEXTURE_TURNS_GIVEN_TANGENTS || !has_given_tangents(patch->where))) {
        const float mirror = to_u.x * to_v.y - to_u.y * to_v.x < 0.0f ? -1.0f : 1.0f;
        axes.along_u = (axes.along_u * to_v.y - axes.along_v * to_v.x) * mirror;
        axes.upwards_sign *= mirror;
    }
    return tangents_along(patch->normal, axes.along_u,
                          texture->flags & TEXTURE_GREEN_DOWN ? -axes.upwards_sign : axes.upwards_sign);
}
