// Next-event estimation for all lights but the map: a ray to each kind, weighed against the material's own sample.
#pragma once
#include "integrator/travel.cl"
#include "light/lights.cl"
#include "sampling/mis.cl"

INLINE void add_local_lights(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex) {
    const LightDraw draw = {pair_for(path, DIMENSION_LAMP).x, bits_for(path, DIMENSION_LAMP),
                            pair_for(path, DIMENSION_LAMP_POINT), roll_dice(path, DIMENSION_SHADOW_DICE)};
    const Mask rough = bsdf_is_rough(&vertex->bsdf);
#define ADD_LIGHT_OF(name, built)                                                                                      \
    if (built && name##_count(scene) > 0) {                                                                            \
        LightSample sample = name##_sample(scene, map, receiver_at(vertex), draw, rough);                              \
        const Response response = bsdf_evaluate(&vertex->bsdf, to_frame(vertex->frame, sample.ray.direction));         \
        Mask lit = rough & (response.density > 0.0f);                                                                  \
        if (any_lane(lit)) {                                                                                           \
            pass_outranked(vertex, &sample.ray);                                                                       \
            lit = name##_is_seen(scene, &sample, lit);                                                                 \
            const Float weight =                                                                                       \
                (1.0f - material_share(response.density, sample.density)) * sample.solid_angle *                       \
                left_by_photons(path, scene->settings->caustics.name##_odds, sample.photon_density, response.density); \
            add_light(path, lit,                                                                                       \
                      multiply(response.value, scale(arriving_radiance(scene, vertex, &sample, lit), weight)));        \
        }                                                                                                              \
    }
    LOCAL_LIGHTS(ADD_LIGHT_OF)
}
