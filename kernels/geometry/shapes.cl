// The three questions that an integrator asks of the geometry.
#pragma once
#include "geometry/ground.cl"
#include "geometry/sphere.cl"
#include "math/gather.cl"

typedef struct {
    ShapeCounts counts;
    global const float4* spheres;
    global const Ground* grounds;
} Shapes;

INLINE Hit nearest_hit(const Shapes* shapes, Ray ray) {
    Hit hit = {(Float)FAR_AWAY, (Int)NO_SHAPE};
    for (int i = 0; i < shapes->counts.spheres; ++i) {
        const float4 sphere = shapes->spheres[i];
        keep_nearer(&hit, sphere_distance(ray, broadcast(sphere), sphere.w, ray.from_shape == i), i);
    }
    for (int i = 0; i < shapes->counts.grounds; ++i) {
        const int shape = shapes->counts.spheres + i;
        keep_nearer(&hit, ground_distance(ray, shapes->grounds[i], ray.from_shape == shape), shape);
    }
    return hit;
}

/// Whether anything lies between the ray's origin and the map.
INLINE Mask is_blocked(const Shapes* shapes, Ray ray) {
    Mask blocked = NO_LANES;
    for (int i = 0; i < shapes->counts.spheres; ++i) {
        const float4 sphere = shapes->spheres[i];
        blocked |= sphere_blocks(ray, broadcast(sphere), sphere.w, ray.from_shape == i);
    }
    for (int i = 0; i < shapes->counts.grounds; ++i) {
        const Float distance = ground_distance(ray, shapes->grounds[i], ray.from_shape == shapes->counts.spheres + i);
        blocked |= (distance > 0.0f) & (distance < FAR_AWAY);
    }
    return blocked;
}

/// Lanes that hit nothing get an arbitrary point.
INLINE SurfacePoint surface_point(const Shapes* shapes, Ray ray, Hit hit) {
    SurfacePoint point = {ray.origin, vec3(0.0f, 0.0f, 1.0f)};
    const Mask on_sphere = (hit.shape >= 0) & (hit.shape < shapes->counts.spheres);
    if (any_lane(on_sphere)) {
        const Vec4 sphere = gather_row(shapes->spheres, on_sphere ? hit.shape : 0);
        point = choose_point(on_sphere, sphere_point(ray, hit.distance, xyz(sphere), sphere.w), point);
    }
    for (int i = 0; i < shapes->counts.grounds; ++i) {
        const Mask on_ground = hit.shape == shapes->counts.spheres + i;
        if (any_lane(on_ground))
            point = choose_point(on_ground, ground_point(ray, hit.distance, shapes->grounds[i]), point);
    }
    return point;
}
