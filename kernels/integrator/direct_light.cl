// Next-event estimation for all lights but the map: a ray to each kind, weighed against the BSDF's own sample.
#pragma once
#include "caustics/weights.cl"
#include "integrator/media.cl"
#include "light/lights.cl"
#include "sampling/mis.cl"

INLINE void add_light_sample(const Scene* scene, Path* path, const Vertex* vertex, int kind, const LightSample* sample,
                             BsdfEval eval, Mask lanes) {
    const Float weight = (1.0f - balance_heuristic(eval.pdf, sample->pdf)) * sample->solid_angle *
                         weight_against_photons(scene, path, kind, sample->photon_pdf, eval.pdf);
    const Vec3 arriving = arriving_radiance(scene, vertex, sample, lanes);
    add_direct_light(scene, path, lanes, source_of_light(scene, kind, sample->hit.shape, sample->index),
                     carried(path, multiply(eval.value, scale(arriving, weight))), &vertex->bsdf,
                     to_frame(vertex->frame, sample->ray.direction));
}

INLINE void add_local_lights(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex) {
    const LightRandom random = {pair_for(path, DIMENSION_LIGHT).x, bits_for(path, DIMENSION_LIGHT),
                                pair_for(path, DIMENSION_LIGHT_POINT), alpha_seed_for(path, DIMENSION_SHADOW_ALPHA)};
    const Mask rough = bsdf_is_rough(&vertex->bsdf);
#define ADD_LIGHT_OF(name, kind, feature)                                                                      \
    if (USES(scene, feature) && scene->settings->light_counts[kind] > 0) {                                     \
        LightSample sample = name##_sample(scene, map, receiver_at(vertex), random, rough);                    \
        const BsdfEval eval = bsdf_evaluate(&vertex->bsdf, to_frame(vertex->frame, sample.ray.direction));     \
        const Mask faces = rough & (eval.pdf > 0.0f);                                                          \
        if (any_lane(faces)) {                                                                                 \
            sample.most_walls = bounces_left(scene, path);                                                     \
            start_in_volumes(vertex, &sample);                                                                 \
            add_light_sample(scene, path, vertex, kind, &sample, eval, name##_is_seen(scene, &sample, faces)); \
        }                                                                                                      \
    }
    LOCAL_LIGHTS(ADD_LIGHT_OF)
}
