// The list of lights. integrator/direct_light.cl and the tests walk it.
#pragma once
#include "light/lamp.cl"
#include "light/map.cl"

/// Each with the feature that builds it. The map stands apart, since it has a faster way (integrator/map_light.cl).
#define LOCAL_LIGHTS(LIGHT) LIGHT(lamp, HAS_LAMPS)
#define LIGHTS(LIGHT) LIGHT(map, true) LOCAL_LIGHTS(LIGHT)

/// From the map or from a lamp, as `choice` has it.
INLINE Emitter any_emitter(const Scene* scene, MapTexels map, LightDraw draw, Float choice) {
    const float map_odds = scene->settings->caustics.map_odds;
    const Mask from_map = HAS_LAMPS ? choice < map_odds : ALL_LANES;
    Emitter emitter = {0};
    if (HAS_LAMPS && any_lane(!from_map)) emitter = lamp_emit(scene, map, draw, !from_map);
    if (any_lane(from_map)) {
        const Emitter far = map_emit(scene, map, draw, from_map);
        emitter.distant = from_map;
        emitter.place = choose(from_map, far.place, emitter.place);
        emitter.strength = choose(from_map, far.strength, emitter.strength);
        emitter.density = far.density;
        emitter.shape = from_map ? far.shape : emitter.shape;
    }
    emitter.odds = from_map ? (Float)map_odds : 1.0f - map_odds;
    emitter.strength = scale(emitter.strength, 1.0f / emitter.odds);
    return emitter;
}

/// The `photon_density` that a surface would find for an emitter, at `distance` along `ray`.
INLINE Float emitter_density(const Scene* scene, Emitter emitter, Ray ray, Float distance) {
    if (!HAS_LAMPS) return emitter.density;
    return emitter.distant ? emitter.density
                           : density_of_lamp(scene, ray, (Hit){distance, emitter.shape}, emitter.normal);
}
