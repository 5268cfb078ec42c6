// Sends each lane to its kind of light, for paths that start at one.
#pragma once
#include "light/area.cl"
#include "light/map.cl"
#include "light/punctual.cl"

#define HAS_MAP 1
#define LIGHTS(LIGHT) LIGHT(map, LIGHT_MAP, MAP) LOCAL_LIGHTS(LIGHT)

#define OR_IS_BUILT(name, kind, feature) || HAS_##feature
enum { HAS_LOCAL_LIGHTS = 0 LOCAL_LIGHTS(OR_IS_BUILT) };

INLINE EmissionSample choose_emission(Mask mask, EmissionSample a, EmissionSample b) {
    return (EmissionSample){mask ? a.distant : b.distant,
                            choose(mask, a.place, b.place),
                            choose(mask, a.strength, b.strength),
                            mask ? a.pdf : b.pdf,
                            mask ? a.shape : b.shape,
                            choose(mask, a.normal, b.normal),
                            mask ? a.margin : b.margin,
                            mask ? a.index : b.index,
                            mask ? a.texel : b.texel,
                            mask ? a.kind : b.kind,
                            mask ? a.probability : b.probability};
}

/// From the kind of light that `choice` falls on.
INLINE EmissionSample sample_emission(const Scene* scene, MapTexels map, LightRandom random, Float choice) {
    EmissionSample emission = {0};
    float before = 0.0f;
#define EMIT_FROM(name, own_kind, feature)                                                                      \
    if (HAS_##feature) {                                                                                        \
        const float probability = scene->settings->caustics.probabilities[own_kind];                            \
        const Mask lanes = HAS_LOCAL_LIGHTS ? (choice >= before) & (choice < before + probability) : ALL_LANES; \
        before += probability;                                                                                  \
        if (any_lane(lanes)) {                                                                                  \
            EmissionSample own = name##_emit(scene, map, random, lanes);                                        \
            own.kind = own_kind;                                                                                \
            own.probability = probability;                                                                      \
            own.strength = scale(own.strength, 1.0f / probability);                                             \
            emission = choose_emission(lanes, own, emission);                                                   \
        }                                                                                                       \
    }
    LIGHTS(EMIT_FROM)
    return emission;
}

/// How an emission looks from a surface. `ray` leads from there to the light, which is at `distance`.
INLINE Landing land_emission(const Scene* scene, const EmissionSample* emission, Ray ray, Float distance) {
    Landing landing = {emission->pdf, (Float)1.0f};
#define LAND_FROM(name, own_kind, feature)                                                                       \
    if (USES(scene, feature)) {                                                                                  \
        const Landing own = name##_land(scene, emission, ray, distance);                                         \
        const Mask lanes = emission->kind == own_kind;                                                           \
        landing = (Landing){lanes ? own.photon_pdf : landing.photon_pdf, lanes ? own.falloff : landing.falloff}; \
    }
    LOCAL_LIGHTS(LAND_FROM)
    return landing;
}
