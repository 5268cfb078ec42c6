// Emissive spheres, ellipsoids and triangles as lights. Planes and giant spheres are not: any ray finds them.
#pragma once
#include "geometry/queries.cl"
#include "sampling/warp.cl"
#include "shared/lamp.h"

typedef struct {
    int count;
    global const Lamp* list;
    /// For each shape, the odds of its being picked: for a mesh, over a unit of its area. 0 if it is no lamp.
    global const float* odds;
} Lamps;

/// Where on a lamp a ray is to go.
typedef struct {
    Int shape, triangle;
    Vec3 point;        ///< on a triangle; the centre of a round lamp
    Vec3 face_normal;  ///< of a triangle
} LampTarget;

INLINE Lamp lamp_with_ticket(Lamps lamps, uint ticket) {
    int first = 0;
    for (int count = lamps.count; count > 1;) {
        const int lower_half = count / 2;
        if (lamps.list[first + lower_half].first_ticket <= ticket) first += lower_half;
        count -= lower_half;
    }
    return lamps.list[first];
}

/// A sphere as an ellipsoid too, so that one piece of code serves both. Other shapes get some round one, or garbage.
INLINE EllipsoidLanes round_shape(const Shapes* shapes, Int shape) {
    const Mask is_sphere = (shape >= 0) & (shape < first_ellipsoid(shapes));
    const Vec4 sphere = gather_row(shapes->spheres, is_sphere ? shape : 0);
    const Float s = 1.0f / sphere.w, zero = 0.0f;
    EllipsoidLanes round = {{vec3(s, zero, zero), vec3(zero, s, zero), vec3(zero, zero, s)}, xyz(sphere)};
    const Mask is_ellipsoid = (shape >= first_ellipsoid(shapes)) & (shape < first_ground(shapes));
    if (HAS_ELLIPSOIDS && any_lane(is_ellipsoid)) {
        const EllipsoidLanes other =
            gather_ellipsoid(shapes->ellipsoids, is_ellipsoid ? shape - first_ellipsoid(shapes) : 0);
        round.inverse.tangent = choose(is_ellipsoid, other.inverse.tangent, round.inverse.tangent);
        round.inverse.bitangent = choose(is_ellipsoid, other.inverse.bitangent, round.inverse.bitangent);
        round.inverse.normal = choose(is_ellipsoid, other.inverse.normal, round.inverse.normal);
        round.center = choose(is_ellipsoid, other.center, round.center);
    }
    return round;
}

/// 1 - cos of half the angle that the unit sphere covers, without cancelling for a tiny one. From inside it is all
/// around.
INLINE Float cone_depth(Vec3 to_center) {
    const Float sine_squared = 1.0f / dot3(to_center, to_center);
    return sine_squared < 0.999f ? sine_squared / (1.0f + safe_sqrt(1.0f - sine_squared)) : 2.0f;
}

/// Uniform over the cone that the lamp fills where it is the unit sphere.
INLINE Vec3 round_lamp_direction(EllipsoidLanes lamp, Vec3 origin, Vec2 u) {
    const Frame m = lamp.inverse;
    const Vec3 to_center = to_frame(m, subtract(lamp.center, origin));
    const Vec3 axis = choose(dot3(to_center, to_center) > 1e-12f, normalized(to_center), vec3(0.0f, 0.0f, 1.0f));
    const Vec3 there = from_frame(frame_around(axis), spherical_cap(polar_from_square(u), cone_depth(to_center)));
    // The inverse's own inverse, but for a factor. Its rows are scaled to about 1 first, lest their products overflow.
    const Float unit = inverse_sqrt(dot3(m.tangent, m.tangent));
    const Vec3 x = scale(m.tangent, unit), y = scale(m.bitangent, unit), z = scale(m.normal, unit);
    const Frame adjugate = {cross3(y, z), cross3(z, x), cross3(x, y)};
    return normalized(scale(from_frame(adjugate, there), times_sign(1.0f, dot3(x, adjugate.tangent))));
}

INLINE Float round_lamp_density(EllipsoidLanes lamp, Ray ray) {
    const Frame m = lamp.inverse;
    const Vec3 there = to_frame(m, ray.direction);
    const Float unit = inverse_sqrt(dot3(there, there));
    const Float solid_angle_ratio =
        magnitude(dot3(scale(m.tangent, unit), cross3(scale(m.bitangent, unit), scale(m.normal, unit))));
    return solid_angle_ratio / (2.0f * PI * cone_depth(to_frame(m, subtract(lamp.center, ray.origin))));
}

/// Picks a lamp by its power, and on a triangle a point by `u`.
INLINE LampTarget pick_lamp(Lamps lamps, const Shapes* shapes, UInt ticket, Vec2 u, Mask lanes) {
    LampTarget target = {(Int)NO_SHAPE};
    FOR_EACH_LANE(lane, lanes) {
        const Lamp lamp = lamp_with_ticket(lamps, LANE(uint, ticket, lane));
        LANE(int, target.shape, lane) = lamp.shape;
        LANE(int, target.triangle, lane) = lamp.triangle;
        if (!HAS_MESHES || lamp.shape < first_instance(shapes)) continue;
        const Meshes* meshes = &shapes->meshes;
        const PlacedTriangle triangle =
            place_triangle(meshes, meshes->instances + lamp.shape - first_instance(shapes), lamp.triangle);
        const float outwards = sqrt(LANE(float, u.x, lane)), across = LANE(float, u.y, lane);
        set_lane(&target.point, lane, triangle.origin + mix(triangle.edges[0], triangle.edges[1], across) * outwards);
        set_lane(&target.face_normal, lane, triangle.normal);
    }
    target.point =
        choose(target.shape < first_instance(shapes), round_shape(shapes, target.shape).center, target.point);
    return target;
}

INLINE Vec3 lamp_direction(const Shapes* shapes, LampTarget target, Vec3 origin, Vec2 u) {
    const Vec3 to_round = round_lamp_direction(round_shape(shapes, target.shape), origin, u);
    return choose(target.shape < first_instance(shapes), to_round, normalized(subtract(target.point, origin)));
}

/// Over solid angle, with which lamp sampling would have sent `ray` to `hit`.
INLINE Float lamp_density(Lamps lamps, const Shapes* shapes, Ray ray, Hit hit, Vec3 face_normal) {
    const Float odds = bits_as_float(gather_int((global const int*)lamps.odds, max(hit.shape, (Int)0)));
    const Float of_triangle = square(hit.distance) / magnitude(dot3(ray.direction, face_normal));
    const Float of_lamp =
        hit.shape < first_instance(shapes) ? round_lamp_density(round_shape(shapes, hit.shape), ray) : of_triangle;
    return odds > 0.0f ? lesser(odds * of_lamp, FLT_MAX) : 0.0f;
}
