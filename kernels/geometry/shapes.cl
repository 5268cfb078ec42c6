#pragma once
#include "geometry/ellipsoid.cl"
#include "geometry/plane.cl"
#include "scene/scene.cl"

INLINE bool is_outranked(const Scene* scene, int shape, int holder) {
    return USES(scene, NESTING) && holder != 0 && scene->shape_ranks[shape] != 0 && scene->shape_ranks[shape] < holder;
}

/// To a sphere or an ellipsoid; negative if the ray misses it.
INLINE Float round_shape_distance(const Scene* scene, Ray ray, int shape) {
    const Mask leaving = ray.from_shape == shape;
    if (USES(scene, ELLIPSOIDS) && shape >= first_ellipsoid(scene))
        return ellipsoid_distance(ray, broadcast_ellipsoid(scene->ellipsoids[shape - first_ellipsoid(scene)]), leaving);
    return sphere_distance(ray, broadcast(scene->spheres[shape]), scene->spheres[shape].w, leaving);
}

REUSED SurfacePoint analytic_point(const Scene* scene, Ray ray, Hit hit) {
    SurfacePoint point = {ray.origin, vec3(0.0f, 0.0f, 1.0f)};
    const Mask on_sphere = (hit.shape >= 0) & (hit.shape < first_ellipsoid(scene));
    if (any_lane(on_sphere)) {
        const Vec4 sphere = gather_row(scene->spheres, on_sphere ? hit.shape : 0);
        point = choose_point(on_sphere, sphere_point(ray, hit.distance, xyz(sphere), sphere.w), point);
    }
    const Mask on_ellipsoid = (hit.shape >= first_ellipsoid(scene)) & (hit.shape < first_plane(scene));
    if (USES(scene, ELLIPSOIDS) && any_lane(on_ellipsoid)) {
        const EllipsoidLanes ellipsoid =
            gather_ellipsoid(scene->ellipsoids, on_ellipsoid ? hit.shape - first_ellipsoid(scene) : 0);
        point = choose_point(on_ellipsoid, ellipsoid_point(ray, hit.distance, ellipsoid), point);
    }
    for (int i = 0; i < scene->index.planes; ++i) {
        const Mask on_plane = hit.shape == first_plane(scene) + i;
        if (any_lane(on_plane)) point = choose_point(on_plane, plane_point(ray, hit.distance, scene->planes[i]), point);
    }
    return point;
}
