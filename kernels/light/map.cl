// The environment map as a light.
#pragma once
#include "environment/slots.cl"
#include "light/sight.cl"

INLINE int map_slots(const Scene* scene) { return USES(scene, MESHES) ? FINE_SLOTS : COARSE_SLOTS; }

INLINE Facing map_facing(const Scene* scene, Receiver receiver) {
    return environment_facing(&scene->settings->environment, scene->map_tables, receiver.surface->normal,
                              receiver.all_ways);
}

INLINE Float map_pdf(const Scene* scene, MapTexels map, Arrival arrival) {
    return environment_importance(arrival.facing_weight, arrival.ray.direction,
                                  texel_light(&scene->settings->environment, map, arrival.texel));
}

/// Near the pdf with which photons come from a direction. It is 0 outside the map's bright part.
INLINE Float bright_pdf(const Scene* scene, MapLight light) {
    constant Caustics* caustics = &scene->settings->caustics;
    return greater(light.excess - caustics->bright_excess, 0.0f) * caustics->per_bright;
}

/// The last step of `map_sample`, for a caller that does other work while it waits for the slot and the texel.
INLINE LightSample map_sample_from(const Scene* scene, MapTexels map, Receiver receiver, Facing facing,
                                   MapSample sample, UInt alpha_seed) {
    const MapLight light = texel_light(&scene->settings->environment, map, sample.texel);
    return (LightSample){leave_towards(receiver.surface, sample.direction, alpha_seed), light.radiance,
                         sample.solid_angle, environment_importance(facing.weight, sample.direction, light),
                         bright_pdf(scene, light)};
}

INLINE LightSample map_sample(const Scene* scene, MapTexels map, Receiver receiver, LightRandom random, Mask lanes) {
    const Facing facing = map_facing(scene, receiver);
    const SlotChoice slot = pick_slot(scene->map_tables, map_slots(scene), facing, random.pick, random.bits);
    const MapSample sample = environment_sample(&scene->settings->environment, scene->map_tables, slot, random.bits);
    return map_sample_from(scene, map, receiver, facing, sample, random.alpha_seed);
}

INLINE Mask map_is_seen(const Scene* scene, LightSample* sample, Mask lanes) {
    if (!USES(scene, CLEAR_WALLS) && !USES(scene, CATCHER) && !crosses_panes(scene))
        return lanes & !is_blocked(scene, sample->ray, lanes);
    return lanes & (trace_sample(scene, sample, FAR_AWAY, lanes).shape == NO_SHAPE);
}

REUSED EmissionSample map_emit(const Scene* scene, MapTexels map, LightRandom random, Mask lanes) {
    constant Environment* environment = &scene->settings->environment;
    const Vec4 slot = gather_row(scene->bright_slots, to_int(random.pick * (float)BRIGHT_SLOTS));
    const MapSample sample = sample_in_slot(environment, slot, BRIGHT_SLOTS, random.bits);
    const MapLight light = texel_light(environment, map, sample.texel);
    const Float pdf = bright_pdf(scene, light);
    return (EmissionSample){ALL_LANES, sample.direction, scale(light.radiance, pdf > 0.0f ? sample.solid_angle : 0.0f),
                            pdf,       (Int)NO_SHAPE,    .texel = sample.texel};
}
