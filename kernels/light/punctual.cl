// Directional, point and spot lights. They have no size, so no ray meets one by chance.
#pragma once
#include "light/sight.cl"

/// The rows of a PunctualLight, for each lane.
typedef struct {
    Vec4 place, color, cone;
} PunctualLanes;

enum { PUNCTUAL_ROWS = sizeof(PunctualLight) / sizeof(float4) };

INLINE PunctualLanes gather_punctual(const Scene* scene, Int index) {
    global const PunctualLight* lights = scene->punctual_lights;
    const Int row = max(index, (Int)0) * PUNCTUAL_ROWS;
    return (PunctualLanes){gather_row(&lights->place, row), gather_row(&lights->color, row),
                           gather_row(&lights->cone, row)};
}

INLINE Vec4 in_all_lanes(float4 row) { return (Vec4){(Float)row.x, (Float)row.y, (Float)row.z, (Float)row.w}; }

/// What the cone and the range leave of the light, by the formulas that KHR_lights_punctual recommends.
INLINE Float punctual_falloff(PunctualLanes light, Vec3 to_light, Float distance) {
    const Float in_cone = lesser(greater(dot3(xyz(light.cone), to_light) + light.cone.w, 0.0f), 1.0f);
    return square(in_cone) * greater(1.0f - square(square(distance * light.color.w)), 0.0f);
}

/// Paths carry radiance over the square of the index of refraction, which crossing a surface does not change. So a
/// light inside glass enters by this factor.
INLINE Float factor_of_medium(const Scene* scene, Int index) {
    return gather_row(&scene->punctual_lights->photon, index * PUNCTUAL_ROWS).z;
}

typedef struct {
    Vec3 to_light, irradiance;
    Float distance;
} Shine;

INLINE Shine shine_on(PunctualLanes light, Vec3 point) {
    const Vec3 way = add_scaled(xyz(light.place), point, -light.place.w);
    const Float distance = sqrt(greater(dot3(way, way), FLT_MIN));
    const Vec3 to_light = scale(way, 1.0f / distance);
    const Float level = punctual_falloff(light, to_light, distance) / square(distance);
    return (Shine){to_light, scale(xyz(light.color), level), light.place.w > 0.0f ? distance : FAR_AWAY};
}

INLINE Shine shine_of(const Scene* scene, int index, Vec3 point) {
    const PunctualLight light = scene->punctual_lights[index];
    return shine_on((PunctualLanes){in_all_lanes(light.place), in_all_lanes(light.color), in_all_lanes(light.cone)},
                    point);
}

/// What a light would give with nothing in the way. It is rough, but 0 only where the light gives nothing.
INLINE Float punctual_importance(const Scene* scene, int index, Receiver receiver) {
    const Shine shine = shine_of(scene, index, receiver.surface->position);
    const Float cosine = dot3(shine.to_light, receiver.surface->normal);
    return lesser(largest(shine.irradiance), 1e30f) *
           (0.02f + (receiver.all_ways ? magnitude(cosine) : greater(cosine, 0.0f)));
}

REUSED LightSample punctual_sample(const Scene* scene, MapTexels map, Receiver receiver, LightRandom random,
                                   Mask lanes) {
    const int count = scene->settings->light_counts[LIGHT_PUNCTUAL];
    Float total = 0.0f, before = 0.0f, probability = 1.0f;
    Int index = 0;
    if (count > 1) {
        for (int i = 0; i < count; ++i) total += punctual_importance(scene, i, receiver);
        for (int i = 0; i < count; ++i) {
            const Float importance = punctual_importance(scene, i, receiver);
            const Mask is_reached = (importance > 0.0f) & (before <= random.pick * total);
            index = is_reached ? (Int)i : index;
            probability = is_reached ? importance / total : probability;
            before += importance;
        }
    }
    const Shine shine = shine_on(gather_punctual(scene, index), receiver.surface->position);
    return (LightSample){leave_towards(receiver.surface, shine.to_light, random.alpha_seed),
                         shine.irradiance,
                         1.0f / probability,
                         (Float)INFINITY,
                         (Float)INFINITY,
                         shine.distance,
                         factor_of_medium(scene, index),
                         .index = index};
}

INLINE Mask punctual_is_seen(const Scene* scene, LightSample* sample, Mask lanes) {
    sample->solid_angle *= sample->in_medium;
    const Float level = largest(sample->radiance);
    lanes &= (level > 0.0f) & (level < INFINITY);
    // A light that was put on a wall is not behind it.
    const Float limit = 0.9999f * sample->distance;
    return lanes & (trace_sample(scene, sample, limit, lanes).distance >= limit);
}

INLINE Float punctual_pdf(const Scene* scene, MapTexels map, Arrival arrival) { return INFINITY; }

INLINE EmissionSample punctual_emit(const Scene* scene, MapTexels map, LightRandom random, Mask lanes) {
    Int index = 0;
    Float probability = 1.0f;
    for (int i = 0; i < scene->settings->light_counts[LIGHT_PUNCTUAL]; ++i) {
        const float4 photon = scene->punctual_lights[i].photon;
        index = photon.y <= random.pick ? (Int)i : index;
        probability = photon.y <= random.pick ? (Float)photon.x : probability;
    }
    const PunctualLanes light = gather_punctual(scene, index);
    return (EmissionSample){
        light.place.w == 0.0f, xyz(light.place), scale(xyz(light.color), factor_of_medium(scene, index) / probability),
        (Float)INFINITY,       (Int)NO_SHAPE,    .index = index};
}

INLINE Landing punctual_land(const Scene* scene, const EmissionSample* emission, Ray ray, Float distance) {
    return (Landing){(Float)INFINITY,
                     punctual_falloff(gather_punctual(scene, emission->index), ray.direction, distance)};
}
