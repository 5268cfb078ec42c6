// Next-event estimation for all lights but the map: a ray to each kind, weighed against the material's own sample.
#pragma once
#include "integrator/travel.cl"
#include "light/lights.cl"
#include "sampling/mis.cl"

INLINE void add_local_lights(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex) {
    const LightRandom random = {pair_for(path, DIMENSION_LIGHT).x, bits_for(path, DIMENSION_LIGHT),
                                pair_for(path, DIMENSION_LIGHT_POINT), alpha_seed_for(path, DIMENSION_SHADOW_ALPHA)};
    const Mask rough = bsdf_is_rough(&vertex->bsdf);
#define ADD_LIGHT_OF(name, built)                                                                                      \
    if (built && name##_count(scene) > 0) {                                                                            \
        LightSample sample = name##_sample(scene, map, receiver_at(vertex), random, rough);                            \
        const BsdfEval eval = bsdf_evaluate(&vertex->bsdf, to_frame(vertex->frame, sample.ray.direction));             \
        Mask lit = rough & (eval.pdf > 0.0f);                                                                          \
        if (any_lane(lit)) {                                                                                           \
            pass_outranked(vertex, &sample.ray);                                                                       \
            lit = name##_is_seen(scene, &sample, lit);                                                                 \
            const Float weight =                                                                                       \
                (1.0f - balance_heuristic(eval.pdf, sample.pdf)) * sample.solid_angle *                                \
                left_by_photons(path, scene->settings->caustics.name##_probability, sample.photon_pdf, eval.pdf);      \
            add_light(path, lit, multiply(eval.value, scale(arriving_radiance(scene, vertex, &sample, lit), weight))); \
        }                                                                                                              \
    }
    LOCAL_LIGHTS(ADD_LIGHT_OF)
}
