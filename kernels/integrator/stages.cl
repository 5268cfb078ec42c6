// The stages of a step (integrator/step.cl), for a path that stays out of bodies.
#pragma once
#include "integrator/backdrop.cl"
#include "integrator/media.cl"

/// Lanes that are not asked for keep their medium.
INLINE Hit travel(const Scene* scene, Path* path, Float reach, Mask lanes) {
    path->ray.alpha_seed = alpha_seed_for(path, DIMENSION_ALPHA);
    return USES(scene, NESTING) ? nearest_true_hit(scene, path->ray, reach, &path->medium.stack, lanes)
                                : find_hit(scene, path->ray, reach, lanes, false);
}

/// Finds the surface and its material, and takes from the path what the way there absorbed.
REUSED void meet(const Scene* scene, Path* path, Hit hit, Mask lanes, int max_bounces, bool walks, Material* material,
                 Vertex* vertex) {
    const Mask scatters = lanes & (path->bounces < max_bounces);
    if (USES(scene, DISPERSION)) split_by_wavelength(scene, path, hit, scatters);
    find_vertex(scene, path->ray, &path->medium, hit, lanes, scatters, material, vertex);
    if (USES(scene, ATTENUATION)) absorb_on_the_way(scene, path, vertex, walks, lanes);
    if (USES(scene, CAUGHT_GLASS)) {
        vertex->scatters &= (path->catching == NOT_CAUGHT) | bsdf_is_clear(&vertex->bsdf);
        vertex->bsdf.kind = vertex->scatters ? vertex->bsdf.kind : MATERIAL_NONE;
    }
}

REUSED void depart(const Scene* scene, Path* path, const Vertex* vertex, const BsdfSample* sample) {
    path->ray = scattered_ray(vertex, sample->light);
    path->throughput = multiply(path->throughput, sample->weight);
    path->pdf = passes_straight(sample) ? path->pdf : sample->pdf;
    path->passed_distance = passes_straight(sample) ? whole_distance(path, vertex->hit) : 0.0f;
    path->sees_backdrop = looks_through(scene, path, vertex, sample);
    path->first_scattering = is_first_ray(path) ? sample->flags : path->first_scattering;
    if (uses_volumes(scene)) enter_next_medium(path, vertex, sample);
}
