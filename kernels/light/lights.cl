// The list of lights. integrator/direct_light.cl and the tests walk it.
#pragma once
#include "light/lamp.cl"
#include "light/map.cl"
#include "light/punctual.cl"

/// Each with the feature that builds it. The map stands apart, since it has a faster way (integrator/map_light.cl).
#define LOCAL_LIGHTS(LIGHT) LIGHT(lamp, HAS_LAMPS) LIGHT(punctual, HAS_PUNCTUAL_LIGHTS)
#define LIGHTS(LIGHT) LIGHT(map, true) LOCAL_LIGHTS(LIGHT)

#define HAS_LOCAL_LIGHTS (HAS_LAMPS || HAS_PUNCTUAL_LIGHTS)

INLINE Emitter choose_emitter(Mask mask, Emitter a, Emitter b) {
    return (Emitter){
        mask ? a.distant : b.distant,  choose(mask, a.place, b.place), choose(mask, a.strength, b.strength),
        mask ? a.density : b.density,  mask ? a.shape : b.shape,       choose(mask, a.normal, b.normal),
        mask ? a.margin : b.margin,    mask ? a.odds : b.odds,         mask ? a.is_punctual : b.is_punctual,
        mask ? a.punctual : b.punctual};
}

/// From the kind of light that `choice` falls on.
INLINE Emitter any_emitter(const Scene* scene, MapTexels map, LightDraw draw, Float choice) {
    Emitter emitter = {0};
    float before = 0.0f;
#define EMIT_FROM(name, built)                                                                           \
    if (built) {                                                                                         \
        const float odds = scene->settings->caustics.name##_odds;                                        \
        const Mask lanes = HAS_LOCAL_LIGHTS ? (choice >= before) & (choice < before + odds) : ALL_LANES; \
        before += odds;                                                                                  \
        if (any_lane(lanes)) {                                                                           \
            Emitter own = name##_emit(scene, map, draw, lanes);                                          \
            own.odds = odds;                                                                             \
            own.strength = scale(own.strength, 1.0f / odds);                                             \
            emitter = choose_emitter(lanes, own, emitter);                                               \
        }                                                                                                \
    }
    LIGHTS(EMIT_FROM)
    return emitter;
}

/// The `photon_density` that a surface would find for an emitter, at `distance` along `ray`.
INLINE Float emitter_density(const Scene* scene, Emitter emitter, Ray ray, Float distance) {
    if (!HAS_LAMPS) return emitter.density;
    return emitter.distant | emitter.is_punctual
               ? emitter.density
               : density_of_lamp(scene, ray, (Hit){distance, emitter.shape}, emitter.normal);
}

/// The share of an emitter's strength that a surface gets, beside the spreading of its photons.
INLINE Float emitter_falloff(const Scene* scene, Emitter emitter, Vec3 to_light, Float distance) {
    if (!HAS_PUNCTUAL_LIGHTS) return 1.0f;
    return emitter.is_punctual ? punctual_falloff(gather_punctual(scene, emitter.punctual), to_light, distance) : 1.0f;
}
