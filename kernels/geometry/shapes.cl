// The three questions that an integrator asks of the geometry.
#pragma once
#include "geometry/ellipsoid.cl"
#include "geometry/ground.cl"
#include "geometry/sphere.cl"
#include "math/gather.cl"

typedef struct {
    ShapeCounts counts;
    global const float4* spheres;
    global const Ellipsoid* ellipsoids;
    global const Ground* grounds;
} Shapes;

INLINE int first_ground(const Shapes* shapes) { return shapes->counts.spheres + shapes->counts.ellipsoids; }

INLINE void hit_ellipsoids_and_grounds(const Shapes* shapes, Ray ray, Hit* hit) {
    for (int i = 0; HAS_ELLIPSOIDS && i < shapes->counts.ellipsoids; ++i) {
        const int shape = shapes->counts.spheres + i;
        keep_nearer(hit, ellipsoid_distance(ray, broadcast_ellipsoid(shapes->ellipsoids[i]), ray.from_shape == shape),
                    shape);
    }
    for (int i = 0; i < shapes->counts.grounds; ++i) {
        const int shape = first_ground(shapes) + i;
        keep_nearer(hit, ground_distance(ray, shapes->grounds[i], ray.from_shape == shape), shape);
    }
}

INLINE Hit nearest_hit(const Shapes* shapes, Ray ray) {
    Hit hit = {(Float)FAR_AWAY, (Int)NO_SHAPE};
    for (int i = 0; i < shapes->counts.spheres; ++i) {
        const float4 sphere = shapes->spheres[i];
        keep_nearer(&hit, sphere_distance(ray, broadcast(sphere), sphere.w, ray.from_shape == i), i);
    }
    hit_ellipsoids_and_grounds(shapes, ray, &hit);
    return hit;
}

/// Whether anything lies between the ray's origin and the map.
INLINE Mask is_blocked(const Shapes* shapes, Ray ray) {
    Mask blocked = NO_LANES;
    for (int i = 0; i < shapes->counts.spheres; ++i) {
        const float4 sphere = shapes->spheres[i];
        blocked |= sphere_blocks(ray, broadcast(sphere), sphere.w, ray.from_shape == i);
    }
    Hit hit = {(Float)FAR_AWAY, (Int)NO_SHAPE};
    hit_ellipsoids_and_grounds(shapes, ray, &hit);
    return blocked | (hit.shape != NO_SHAPE);
}

/// Lanes that hit nothing get an arbitrary point.
INLINE SurfacePoint surface_point(const Shapes* shapes, Ray ray, Hit hit) {
    SurfacePoint point = {ray.origin, vec3(0.0f, 0.0f, 1.0f)};
    const Mask on_sphere = (hit.shape >= 0) & (hit.shape < shapes->counts.spheres);
    if (any_lane(on_sphere)) {
        const Vec4 sphere = gather_row(shapes->spheres, on_sphere ? hit.shape : 0);
        point = choose_point(on_sphere, sphere_point(ray, hit.distance, xyz(sphere), sphere.w), point);
    }
    const Mask on_ellipsoid = (hit.shape >= shapes->counts.spheres) & (hit.shape < first_ground(shapes));
    if (HAS_ELLIPSOIDS && any_lane(on_ellipsoid)) {
        const EllipsoidLanes ellipsoid =
            gather_ellipsoid(shapes->ellipsoids, on_ellipsoid ? hit.shape - shapes->counts.spheres : 0);
        point = choose_point(on_ellipsoid, ellipsoid_point(ray, hit.distance, ellipsoid), point);
    }
    for (int i = 0; i < shapes->counts.grounds; ++i) {
        const Mask on_ground = hit.shape == first_ground(shapes) + i;
        if (any_lane(on_ground))
            point = choose_point(on_ground, ground_point(ray, hit.distance, shapes->grounds[i]), point);
    }
    return point;
}
