// The ray is taken to where the ellipsoid is the unit sphere.
#pragma once
#include "geometry/sphere.cl"
#include "math/frame.cl"
#include "math/gather.cl"
#include "shared/geometry.h"

typedef struct {
    Frame inverse;  ///< the rows of a matrix, so `to_frame` applies it and `from_frame` its transpose
    Vec3 center;
} EllipsoidLanes;

INLINE EllipsoidLanes broadcast_ellipsoid(Placement e) {
    return (EllipsoidLanes){{broadcast(e.rows[0]), broadcast(e.rows[1]), broadcast(e.rows[2])},
                            vec3(e.rows[0].w, e.rows[1].w, e.rows[2].w)};
}

INLINE EllipsoidLanes gather_placement(global const float4* rows, Int first) {
    const Vec4 x = gather_row(rows, first), y = gather_row(rows + 1, first), z = gather_row(rows + 2, first);
    return (EllipsoidLanes){{xyz(x), xyz(y), xyz(z)}, vec3(x.w, y.w, z.w)};
}

INLINE EllipsoidLanes gather_ellipsoid(global const Placement* ellipsoids, Int index) {
    return gather_placement(ellipsoids->rows, 3 * index);
}

/// `stretch` receives how much longer distances along the ray become.
INLINE Ray to_unit_sphere(EllipsoidLanes ellipsoid, Ray ray, Float* stretch) {
    const Vec3 direction = to_frame(ellipsoid.inverse, ray.direction);
    *stretch = sqrt(dot3(direction, direction));
    return (Ray){to_frame(ellipsoid.inverse, subtract(ray.origin, ellipsoid.center)), scale(direction, 1.0f / *stretch),
                 ray.from_shape};
}

INLINE Float ellipsoid_distance(Ray ray, EllipsoidLanes ellipsoid, Mask leaving) {
    Float stretch;
    const Ray unit_ray = to_unit_sphere(ellipsoid, ray, &stretch);
    return sphere_distance(unit_ray, grey(0.0f), 1.0f, leaving) / stretch;
}

INLINE SurfacePoint ellipsoid_point(Ray ray, Float distance, EllipsoidLanes ellipsoid) {
    Float stretch;
    const Ray unit_ray = to_unit_sphere(ellipsoid, ray, &stretch);
    const Vec3 normal =
        from_frame(ellipsoid.inverse, sphere_point(unit_ray, distance * stretch, grey(0.0f), 1.0f).normal);
    // Rounding over a long ray leaves the point off the surface; scaling about the centre puts it back.
    const Vec3 offset = add_scaled(subtract(ray.origin, ellipsoid.center), ray.direction, distance);
    const Vec3 on_sphere = to_frame(ellipsoid.inverse, offset);
    const Float correction = inverse_sqrt(greater(dot3(on_sphere, on_sphere), FLT_MIN));
    return (SurfacePoint){add_scaled(ellipsoid.center, offset, correction), normalized(normal)};
}
