// The three questions that an integrator asks of the geometry. Lanes that are not asked for get arbitrary answers.
#pragma once
#include "geometry/ground.cl"
#include "geometry/mesh_surface.cl"
#include "geometry/tree.cl"

INLINE bool loops_over_spheres(const Shapes* shapes) { return !HAS_TREE || !shapes->counts.spheres_in_tree; }

INLINE void hit_ellipsoids_and_grounds(const Shapes* shapes, Ray ray, Hit* hit) {
    for (int i = 0; HAS_ELLIPSOIDS && loops_over_spheres(shapes) && i < shapes->counts.ellipsoids; ++i) {
        const int shape = first_ellipsoid(shapes) + i;
        keep_nearer(hit, ellipsoid_distance(ray, broadcast_ellipsoid(shapes->ellipsoids[i]), ray.from_shape == shape),
                    shape);
    }
    for (int i = 0; i < shapes->counts.grounds; ++i) {
        const int shape = first_ground(shapes) + i;
        keep_nearer(hit, ground_distance(ray, shapes->grounds[i], ray.from_shape == shape), shape);
    }
}

INLINE Hit nearest_hit(const Shapes* shapes, Ray ray, Mask lanes) {
    Hit hit = no_hit();
    for (int i = 0; loops_over_spheres(shapes) && i < shapes->counts.spheres; ++i) {
        const float4 sphere = shapes->spheres[i];
        const Approach approach = closest_approach(ray, broadcast(sphere), sphere.w);
        const Mask leaving = ray.from_shape == i, crosses = lanes & crosses_ahead(approach, leaving);
        if (any_lane(crosses)) keep_nearer(&hit, crosses ? first_crossing(approach, leaving) : -1.0f, i);
    }
    hit_ellipsoids_and_grounds(shapes, ray, &hit);
    if (HAS_TREE) hit_tree_lanes(shapes, ray, lanes, false, &hit);
    return hit;
}

/// Whether anything lies between the ray's origin and the map.
INLINE Mask is_blocked(const Shapes* shapes, Ray ray, Mask lanes) {
    Mask blocked = NO_LANES;
    for (int i = 0; loops_over_spheres(shapes) && i < shapes->counts.spheres; ++i) {
        const float4 sphere = shapes->spheres[i];
        blocked |= crosses_ahead(closest_approach(ray, broadcast(sphere), sphere.w), ray.from_shape == i);
    }
    Hit hit = no_hit();
    hit_ellipsoids_and_grounds(shapes, ray, &hit);
    if (HAS_TREE) hit_tree_lanes(shapes, ray, lanes & !blocked & (hit.shape == NO_SHAPE), true, &hit);
    return blocked | (hit.shape != NO_SHAPE);
}

INLINE SurfacePoint analytic_point(const Shapes* shapes, Ray ray, Hit hit) {
    SurfacePoint point = {ray.origin, vec3(0.0f, 0.0f, 1.0f)};
    const Mask on_sphere = (hit.shape >= 0) & (hit.shape < first_ellipsoid(shapes));
    if (any_lane(on_sphere)) {
        const Vec4 sphere = gather_row(shapes->spheres, on_sphere ? hit.shape : 0);
        point = choose_point(on_sphere, sphere_point(ray, hit.distance, xyz(sphere), sphere.w), point);
    }
    const Mask on_ellipsoid = (hit.shape >= first_ellipsoid(shapes)) & (hit.shape < first_ground(shapes));
    if (HAS_ELLIPSOIDS && any_lane(on_ellipsoid)) {
        const EllipsoidLanes ellipsoid =
            gather_ellipsoid(shapes->ellipsoids, on_ellipsoid ? hit.shape - first_ellipsoid(shapes) : 0);
        point = choose_point(on_ellipsoid, ellipsoid_point(ray, hit.distance, ellipsoid), point);
    }
    for (int i = 0; i < shapes->counts.grounds; ++i) {
        const Mask on_ground = hit.shape == first_ground(shapes) + i;
        if (any_lane(on_ground))
            point = choose_point(on_ground, ground_point(ray, hit.distance, shapes->grounds[i]), point);
    }
    return point;
}

INLINE Surface surface_at(const Shapes* shapes, Ray ray, Hit hit, Mask lanes) {
    const SurfacePoint point = analytic_point(shapes, ray, hit);
    const Mask from_outside = dot3(ray.direction, point.normal) < 0.0f;
    const Vec3 normal = choose(from_outside, point.normal, negate(point.normal));
    Surface surface = {hit.shape, point.position, normal, from_outside, no_tints(), normal};
#if HAS_MESHES
    FOR_EACH_LANE(lane, lanes & (hit.shape >= first_instance(shapes))) {
        set_mesh_surface(&shapes->meshes, LANE(int, hit.shape, lane) - first_instance(shapes),
                         LANE(int, hit.triangle, lane), weights_of_lane(hit, lane), -lane_of(ray.direction, lane),
                         &surface, lane);
    }
#endif
    return surface;
}
