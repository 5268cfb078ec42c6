#pragma once
#include "geometry/ray.cl"

/// All that shading needs of a hit.
typedef struct {
    Int shape;
    Vec3 position;
    Vec3 normal;  ///< to shade with, on the side that the ray came from
    Mask from_outside;

    // Only triangles, and shapes whose normals a texture tilts, need these.
    Vec3 face_normal;
    Float margin;  ///< a bound on the position's rounding error along the face's normal
    Float bulge;
    Mask in_cutaway;
} Surface;

INLINE Vec3 outward_normal(const Surface* surface) {
    return choose(surface->from_outside, surface->face_normal, negate(surface->face_normal));
}

/// `crosses`: the ray goes on to the far side of the surface.
INLINE Ray leave_surface(const Surface* surface, Vec3 direction, Mask crosses, UInt alpha_seed) {
    Ray ray = {surface->position, direction, surface->shape, alpha_seed, .in_cutaway = surface->in_cutaway};
#if HAS_CHARTS
    // A tilted normal may send a ray to the wrong side. It then meets the surface again, as it would a triangle.
    const Float height = dot3(direction, surface->face_normal);
    ray.from_shape = ((crosses ? height : -height) > 0.0f) & (surface->margin > 0.0f) ? (Int)NO_SHAPE : ray.from_shape;
#endif
#if HAS_MESHES || HAS_CHARTS
    // A grazing ray starts from the curved surface that the normals describe, or the flat faces would shade each other
    // in steps. Any other stays on the face, since a raised origin could lie beyond something close by.
    const Float raise = surface->bulge * clamped(1.0f - 4.0f * dot3(direction, surface->face_normal), 0.0f, 1.0f);
    ray.origin = add_scaled(ray.origin, surface->face_normal, crosses ? -surface->margin : surface->margin + raise);
#endif
    return ray;
}
