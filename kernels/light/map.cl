// The environment map as a light.
#pragma once
#include "environment/slots.cl"
#include "light/light.cl"

INLINE Facing map_facing(const Scene* scene, Receiver receiver) {
    return environment_facing(&scene->settings->environment, scene->map_tables, receiver.surface->normal,
                              receiver.all_ways);
}

INLINE Float map_density(const Scene* scene, MapTexels map, Arrival arrival) {
    return environment_importance(arrival.facing_weight, arrival.ray.direction,
                                  texel_light(&scene->settings->environment, map, arrival.texel));
}

/// Near the density with which photons come from a direction. It is 0 outside the map's bright part.
INLINE Float bright_density(const Scene* scene, MapLight light) {
    constant Caustics* caustics = &scene->settings->caustics;
    return greater(light.excess - caustics->bright_excess, 0.0f) * caustics->per_bright;
}

/// The last step of `map_sample`, for a caller that does other work while it waits for the slot and the texel.
INLINE LightSample map_sample_from(const Scene* scene, MapTexels map, Receiver receiver, Facing facing,
                                   MapSample sample, UInt dice) {
    const MapLight light = texel_light(&scene->settings->environment, map, sample.texel);
    return (LightSample){leave_towards(receiver.surface, sample.direction, dice), light.radiance, sample.solid_angle,
                         environment_importance(facing.weight, sample.direction, light), bright_density(scene, light)};
}

INLINE LightSample map_sample(const Scene* scene, MapTexels map, Receiver receiver, LightDraw draw, Mask lanes) {
    const Facing facing = map_facing(scene, receiver);
    const SlotChoice slot = pick_slot(scene->map_tables, facing, draw.pick, draw.bits);
    const MapSample sample = environment_sample(&scene->settings->environment, scene->map_tables, slot, draw.bits);
    return map_sample_from(scene, map, receiver, facing, sample, draw.dice);
}

INLINE Mask map_is_seen(const Scene* scene, LightSample* sample, Mask lanes) {
    return lanes & !is_blocked(scene, sample->ray, lanes);
}

INLINE Emitter map_emit(const Scene* scene, MapTexels map, LightDraw draw, Mask lanes) {
    constant Environment* environment = &scene->settings->environment;
    const Vec4 slot = gather_row(scene->bright_slots, to_int(draw.pick * (float)BRIGHT_SLOTS));
    const MapSample sample = sample_in_slot(environment, slot, BRIGHT_SLOTS, draw.bits);
    const MapLight light = texel_light(environment, map, sample.texel);
    const Float density = bright_density(scene, light);
    return (Emitter){ALL_LANES, sample.direction, scale(light.radiance, density > 0.0f ? sample.solid_angle : 0.0f),
                     density, (Int)NO_SHAPE};
}
