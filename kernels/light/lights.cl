// The list of lights. integrator/direct_light.cl and the tests walk it.
#pragma once
#include "light/area.cl"
#include "light/map.cl"
#include "light/punctual.cl"

/// Each with the feature that builds it. The map stands apart, since it has a faster way (integrator/map_light.cl).
#define LOCAL_LIGHTS(LIGHT) LIGHT(light, HAS_AREA_LIGHTS) LIGHT(punctual, HAS_PUNCTUAL_LIGHTS)
#define LIGHTS(LIGHT) LIGHT(map, true) LOCAL_LIGHTS(LIGHT)

#define HAS_LOCAL_LIGHTS (HAS_AREA_LIGHTS || HAS_PUNCTUAL_LIGHTS)

INLINE EmissionSample choose_emission(Mask mask, EmissionSample a, EmissionSample b) {
    return (EmissionSample){mask ? a.distant : b.distant,
                            choose(mask, a.place, b.place),
                            choose(mask, a.strength, b.strength),
                            mask ? a.pdf : b.pdf,
                            mask ? a.shape : b.shape,
                            choose(mask, a.normal, b.normal),
                            mask ? a.margin : b.margin,
                            mask ? a.probability : b.probability,
                            mask ? a.is_punctual : b.is_punctual,
                            mask ? a.punctual : b.punctual};
}

/// From the kind of light that `choice` falls on.
INLINE EmissionSample sample_emission(const Scene* scene, MapTexels map, LightRandom random, Float choice) {
    EmissionSample emitter = {0};
    float before = 0.0f;
#define EMIT_FROM(name, built)                                                                                  \
    if (built) {                                                                                                \
        const float probability = scene->settings->caustics.name##_probability;                                 \
        const Mask lanes = HAS_LOCAL_LIGHTS ? (choice >= before) & (choice < before + probability) : ALL_LANES; \
        before += probability;                                                                                  \
        if (any_lane(lanes)) {                                                                                  \
            EmissionSample own = name##_emit(scene, map, random, lanes);                                        \
            own.probability = probability;                                                                      \
            own.strength = scale(own.strength, 1.0f / probability);                                             \
            emitter = choose_emission(lanes, own, emitter);                                                     \
        }                                                                                                       \
    }
    LIGHTS(EMIT_FROM)
    return emitter;
}

/// The `photon_pdf` that a surface would find for an emitter, at `distance` along `ray`.
INLINE Float emitter_pdf(const Scene* scene, EmissionSample emitter, Ray ray, Float distance) {
    if (!HAS_AREA_LIGHTS) return emitter.pdf;
    return emitter.distant | emitter.is_punctual
               ? emitter.pdf
               : pdf_of_area_light(scene, ray, (Hit){distance, emitter.shape}, emitter.normal);
}

/// The share of an emitter's strength that a surface gets, beside the spreading of its photons.
INLINE Float emitter_falloff(const Scene* scene, EmissionSample emitter, Vec3 to_light, Float distance) {
    if (!HAS_PUNCTUAL_LIGHTS) return 1.0f;
    return emitter.is_punctual ? punctual_falloff(gather_punctual(scene, emitter.punctual), to_light, distance) : 1.0f;
}
