// Emissive spheres, ellipsoids and triangles as lights. Planes and giant spheres are not: any ray finds them.
#pragma once
#include "light/sight.cl"
#include "material/textures.cl"
#include "sampling/warp.cl"

/// Where on an area light a ray is to go.
typedef struct {
    Int shape, triangle;
    Vec3 point;        ///< on a triangle; the centre of a round area light
    Vec3 face_normal;  ///< of a triangle
    Vec2 weights;
    Float margin, density;
} AreaTarget;

INLINE AreaLight area_light_at(const Scene* scene, uint choice) {
    int first = 0;
    for (int count = scene->settings->light_counts[LIGHT_AREA]; count > 1;) {
        const int lower_half = count / 2;
        if (scene->area_lights[first + lower_half].cdf <= choice) first += lower_half;
        count -= lower_half;
    }
    return scene->area_lights[first];
}

/// A sphere as an ellipsoid too, so that one piece of code serves both. Other shapes get some round one, or garbage.
INLINE EllipsoidLanes round_shape(const Scene* scene, Int shape) {
    const Mask is_sphere = (shape >= 0) & (shape < first_ellipsoid(scene));
    const Vec4 sphere = gather_row(scene->spheres, is_sphere ? shape : 0);
    const Float s = 1.0f / sphere.w, zero = 0.0f;
    EllipsoidLanes round = {{vec3(s, zero, zero), vec3(zero, s, zero), vec3(zero, zero, s)}, xyz(sphere)};
    const Mask is_ellipsoid = (shape >= first_ellipsoid(scene)) & (shape < first_plane(scene));
    if (USES(scene, ELLIPSOIDS) && any_lane(is_ellipsoid)) {
        const EllipsoidLanes other =
            gather_ellipsoid(scene->ellipsoids, is_ellipsoid ? shape - first_ellipsoid(scene) : 0);
        round.inverse.tangent = choose(is_ellipsoid, other.inverse.tangent, round.inverse.tangent);
        round.inverse.bitangent = choose(is_ellipsoid, other.inverse.bitangent, round.inverse.bitangent);
        round.inverse.normal = choose(is_ellipsoid, other.inverse.normal, round.inverse.normal);
        round.center = choose(is_ellipsoid, other.center, round.center);
    }
    return round;
}

/// The inverse's own inverse, but for a factor. Its rows are scaled by `unit` to about 1, lest their products overflow.
INLINE Frame scaled_adjugate(Frame m, Float unit) {
    const Vec3 x = scale(m.tangent, unit), y = scale(m.bitangent, unit), z = scale(m.normal, unit);
    return (Frame){cross3(y, z), cross3(z, x), cross3(x, y)};
}

/// Uniform over the cone that the area light fills where it is the unit sphere.
INLINE Vec3 round_light_direction(EllipsoidLanes light, Vec3 origin, Vec2 u) {
    const Frame m = light.inverse;
    const Vec3 to_center = to_frame(m, subtract(light.center, origin));
    const Vec3 there =
        from_frame(frame_around(cone_axis(to_center)), spherical_cap(polar_from_square(u), cone_depth(to_center)));
    const Frame adjugate = scaled_adjugate(m, inverse_sqrt(dot3(m.tangent, m.tangent)));
    return normalized(scale(from_frame(adjugate, there), times_sign(1.0f, dot3(m.tangent, adjugate.tangent))));
}

INLINE Float round_light_pdf(EllipsoidLanes light, Ray ray) {
    const Frame m = light.inverse;
    const Vec3 there = to_frame(m, ray.direction);
    const Float unit = inverse_sqrt(dot3(there, there));
    const Float solid_angle_ratio =
        magnitude(dot3(scale(m.tangent, unit), cross3(scale(m.bitangent, unit), scale(m.normal, unit))));
    return solid_angle_ratio / (2.0f * PI * cone_depth(to_frame(m, subtract(light.center, ray.origin))));
}

/// Picks an area light by its power, and on a triangle a point.
INLINE AreaTarget pick_area_light(const Scene* scene, LightRandom random, Mask lanes) {
    UInt choice = bits_as_uint(to_int(random.pick * 0x1p24f)) << 8 | random.bits >> 24;
    Vec2 u = random.point;
    AreaTarget target = {(Int)NO_SHAPE};
    FOR_EACH_LANE(lane, lanes) {
        const AreaLight light = area_light_at(scene, LANE(uint, choice, lane));
        LANE(int, target.shape, lane) = light.shape;
        LANE(int, target.triangle, lane) = light.triangle;
        LANE(float, target.density, lane) = light.density;
        if (!USES(scene, MESHES) || light.shape < first_instance(scene)) continue;
        const PlacedTriangle triangle =
            place_triangle(scene, scene->instances + light.shape - first_instance(scene), light.triangle);
        const float outwards = sqrt(LANE(float, u.x, lane)), across = LANE(float, u.y, lane);
        const float2 weights =
            (float2)(light.corner[0], light.corner[1]) + (float2)(1.0f - across, across) * (outwards * light.size);
        set_lane(&target.point, lane,
                 triangle.origin + (triangle.edges[0] * weights.x + triangle.edges[1] * weights.y));
        set_lane(&target.face_normal, lane, triangle.normal);
        LANE(float, target.weights.x, lane) = weights.x;
        LANE(float, target.weights.y, lane) = weights.y;
        LANE(float, target.margin, lane) = 0x1p-20f * largest_single(triangle.magnitudes);
    }
    target.point = choose(target.shape < first_instance(scene), round_shape(scene, target.shape).center, target.point);
    return target;
}

REUSED LightSample area_light_sample(const Scene* scene, MapTexels map, Receiver receiver, LightRandom random,
                                     Mask lanes) {
    const Surface* surface = receiver.surface;
    const AreaTarget target = pick_area_light(scene, random, lanes);

    // The origin is settled before the direction, or a ray that is raised off a mesh could miss a tiny area light.
    const Vec3 roughly = normalized(subtract(target.point, surface->position));
    Ray ray = leave_towards(surface, roughly, random.alpha_seed);
    ray.direction = choose(target.shape < first_instance(scene),
                           round_light_direction(round_shape(scene, target.shape), ray.origin, random.point),
                           normalized(subtract(target.point, ray.origin)));
    const Mask same_side = (dot3(ray.direction, surface->normal) < 0.0f) == (dot3(roughly, surface->normal) < 0.0f);
    ray.origin = choose(same_side, ray.origin, leave_towards(surface, ray.direction, 0).origin);
    const Float distance = dot3(subtract(target.point, ray.origin), ray.direction);
    return (LightSample){ray, grey(1.0f), .hit = {distance, target.shape, target.triangle, target.weights},
                         .face_normal = target.face_normal, .density = target.density};
}

/// That a round shape is picked; for a mesh, over a unit of its power. 0 if it is not among the lights.
INLINE Float probability_of_area_light(const Scene* scene, Int shape) {
    return bits_as_float(gather_int((global const int*)scene->area_light_probability, max(shape, (Int)0)));
}

/// The pdf of a ray, once its light is picked: for a triangle, times its area.
INLINE Float pdf_within_light(const Scene* scene, Ray ray, Hit hit, Vec3 face_normal) {
    const Float of_triangle = square(hit.distance) / magnitude(dot3(ray.direction, face_normal));
    return hit.shape < first_instance(scene) ? round_light_pdf(round_shape(scene, hit.shape), ray) : of_triangle;
}

/// Weights for MIS need only sum to 1. So they take a mesh's points to be picked exactly by their luminance, and the
/// true pdf never has to be searched for.
INLINE Float mis_pdf_of_light(const Scene* scene, Int shape, Float within, Float level) {
    const Float probability = probability_of_area_light(scene, shape) * (shape < first_instance(scene) ? 1.0f : level);
    return probability > 0.0f ? lesser(probability * within, FLT_MAX) : 0.0f;
}

INLINE Float area_light_pdf(const Scene* scene, MapTexels map, Arrival arrival) {
    const Float within = pdf_within_light(scene, arrival.ray, arrival.hit, arrival.face_normal);
    return mis_pdf_of_light(scene, arrival.hit.shape, within, luminance(arrival.emission));
}

/// For a sample whose `hit` is on its light. Returns the lanes that get any light.
REUSED Mask complete_area_sample(const Scene* scene, LightSample* sample, Mask lanes) {
    const Hit hit = sample->hit;
    const Vec3 emission = emission_at(scene, hit, analytic_point(scene, sample->ray, hit), lanes);
    const Float within = pdf_within_light(scene, sample->ray, hit, sample->face_normal);
    sample->photon_pdf = sample->pdf = mis_pdf_of_light(scene, hit.shape, within, luminance(emission));
    sample->solid_angle = 1.0f / (sample->density * within);
    sample->distance = hit.distance;
    sample->radiance = multiply(sample->radiance, emission);
    return lanes & (sample->pdf > 0.0f) &
           emits_to_side(scene, hit.shape, dot3(sample->ray.direction, sample->face_normal) < 0.0f);
}

INLINE Mask area_light_is_seen(const Scene* scene, LightSample* sample, Mask lanes) {
    const Hit target = sample->hit, hit = trace_sample(scene, sample, FAR_AWAY, lanes);
    return complete_area_sample(scene, sample, lanes & (hit.shape == target.shape) & (hit.triangle == target.triangle));
}

/// Completes a sample as if nothing were in the way.
INLINE Mask area_light_in_the_open(const Scene* scene, LightSample* sample, Mask lanes) {
    Hit* hit = &sample->hit;
    const Float of_round = ellipsoid_distance(sample->ray, round_shape(scene, hit->shape), NO_LANES);
    hit->distance = hit->shape < first_instance(scene) ? of_round : hit->distance;
    return complete_area_sample(scene, sample, lanes & (hit->distance > 0.0f));
}

INLINE EmissionSample area_light_emit(const Scene* scene, MapTexels map, LightRandom random, Mask lanes) {
    const AreaTarget target = pick_area_light(scene, random, lanes);
    const Mask is_round = target.shape < first_instance(scene);
    const EllipsoidLanes light = round_shape(scene, target.shape);
    const Vec3 on_sphere = spherical_cap(polar_from_square(random.point), 2.0f);
    const Float size = inverse_sqrt(dot3(light.inverse.tangent, light.inverse.tangent));
    const Frame adjugate = scaled_adjugate(light.inverse, size);
    const Float determinant = dot3(light.inverse.tangent, adjugate.tangent) * size;
    const Vec3 across = scale(from_frame(light.inverse, on_sphere), size);
    const Float round_area = 4.0f * PI * size * size * sqrt(dot3(across, across)) / magnitude(determinant);

    const Vec3 on_round = add_scaled(light.center, from_frame(adjugate, on_sphere), size / determinant);
    const Vec3 radiance = emission_at(scene, (Hit){0.0f, target.shape, target.triangle, target.weights},
                                      (SurfacePoint){on_round, normalized(across)}, lanes);
    return (EmissionSample){NO_LANES,
                            choose(is_round, on_round, target.point),
                            scale(radiance, (is_round ? round_area : 1.0f) / target.density),
                            luminance(radiance),
                            target.shape,
                            .normal = choose(is_round, normalized(across), target.face_normal),
                            .margin = target.margin,
                            .index = target.triangle};
}

INLINE Landing area_light_land(const Scene* scene, const EmissionSample* emission, Ray ray, Float distance) {
    const Float within = pdf_within_light(scene, ray, (Hit){distance, emission->shape}, emission->normal);
    return (Landing){mis_pdf_of_light(scene, emission->shape, within, emission->pdf), (Float)1.0f};
}
