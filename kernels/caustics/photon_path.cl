// A path from a bright light, and the photons that it leaves.
#pragma once
#include "caustics/aim.cl"
#include "caustics/grid.cl"
#include "integrator/travel.cl"
#include "light/lights.cl"
#include "material/adjoint.cl"

/// A photon for each lane, before it is stored.
typedef struct {
    Vec3 position, to_light, flux;
    Float facts;
    Float camera_weight;  ///< as in a Photon
    Float worth;
} Deposit;

INLINE Deposit choose_deposit(Mask mask, Deposit a, Deposit b) {
    return (Deposit){choose(mask, a.position, b.position),
                     choose(mask, a.to_light, b.to_light),
                     choose(mask, a.flux, b.flux),
                     mask ? a.facts : b.facts,
                     mask ? a.camera_weight : b.camera_weight,
                     mask ? a.worth : b.worth};
}

/// A path has room for two, so that memory is bounded and none is lost: the worthiest, and one that stands for the
/// rest.
typedef struct {
    Deposit best, other;
    Float others_worth;
} Deposits;

INLINE void keep(Deposits* kept, Deposit fresh, Float chance) {
    const Mask is_best = fresh.worth > kept->best.worth;
    const Deposit beaten = choose_deposit(is_best, kept->best, fresh);
    kept->best = choose_deposit(is_best, fresh, kept->best);
    kept->others_worth += beaten.worth;
    kept->other = choose_deposit(chance * kept->others_worth < beaten.worth, beaten, kept->other);
}

INLINE EmissionSample emitter_for(const Scene* scene, MapTexels map, const Path* path) {
    const Vec2 pick = stratified_pair(path->sampler, DIMENSION_LENS);
    const LightRandom random = {pick.x, bits_for(path, DIMENSION_JITTER), pair_for(path, DIMENSION_LIGHT_POINT)};
    return sample_emission(scene, map, random, pick.y);
}

/// Sets the path's ray, and its throughput to the flux. Returns the lanes that carry any.
INLINE Mask launch_photons(const Scene* scene, MapTexels map, Path* path, Aim aim, EmissionSample* emitter) {
    *emitter = emitter_for(scene, map, path);
    Float area, solid_angle;
    const Vec3 from_afar = start_from_afar(scene, aim, emitter->place, &area);
    const Vec3 from_near = direction_from(scene, aim, emitter->place, &solid_angle);
    const Mask distant = HAS_LOCAL_LIGHTS ? emitter->distant : ALL_LANES;
    const Float cosine = emitter->is_punctual ? (Float)1.0f : dot3(from_near, emitter->normal);
    const Vec3 off_lamp = add_scaled(emitter->place, emitter->normal, times_sign(emitter->margin, cosine));
    path->ray =
        (Ray){choose(distant, from_afar, off_lamp), choose(distant, negate(emitter->place), from_near), emitter->shape};
    path->throughput = scale(emitter->strength, (distant ? area : solid_angle * magnitude(cosine)) / aim.probability);

    const Mask lit = largest(path->throughput) > 0.0f;
    const Ray backwards = {path->ray.origin, emitter->place, (Int)NO_SHAPE,
                           alpha_seed_for(path, DIMENSION_SHADOW_ALPHA)};
    return any_lane(lit & distant) ? lit & !(distant & is_blocked(scene, backwards, lit & distant)) : lit;
}

/// What a tilted normal does to light but not to a view (Veach's thesis, 5.3).
INLINE Float shading_normal_factor(const Surface* surface, Vec3 in, Vec3 out) {
    if (!HAS_MESHES && !HAS_CHARTS) return 1.0f;
    const Float above = dot3(in, surface->normal) * dot3(out, surface->face_normal);
    const Float below = dot3(in, surface->face_normal) * dot3(out, surface->normal);
    return magnitude(above) / greater(magnitude(below), 1e-12f);
}

INLINE Deposits trace_photon_path(const Scene* scene, MapTexels map, Sampler sampler) {
    Path path = {sampler};
    const Aim aim = pick_target(scene, stratified_pair(sampler, DIMENSION_FILTER), bits_for(&path, DIMENSION_LIGHT));
    EmissionSample emitter;
    Mask alive = launch_photons(scene, map, &path, aim, &emitter);
    const Float first_flux = largest(path.throughput);
    if (HAS_VOLUMES) path.medium.stack = stack_around(scene, path.ray, alive & !emitter.distant);
    Deposits kept = {0};
    Float rate = 0.0f, light_pdf = 0.0f, bsdf_pdf = 0.0f;  // of the first surface, for `camera_weight`
    Mask is_sharp = ALL_LANES;                             // it has scattered only smoothly since that surface

    // The surface that gathers a photon takes one bounce.
    for (int bounce = 0; bounce < scene->settings->max_bounces && any_lane(alive); path.bounces = ++bounce) {
        const Hit hit = next_hit(scene, &path, alive);
        alive &= bounce == 0 ? is_on_target(scene, aim, hit.shape) : hit.shape != NO_SHAPE;
        if (!any_lane(alive)) break;
        Vertex vertex;
        const Material material = arrive(scene, &path, hit, alive, alive, &vertex);
        const Surface* surface = &vertex.surface;
        const Adjoint next =
            sample_from_light(&material, energy_tables(scene), &vertex.bsdf, surface->from_outside,
                              pair_for(&path, DIMENSION_DIRECTION), pair_for(&path, DIMENSION_LIGHT_AND_LOBE).y);
        const Vec3 to_light = negate(path.ray.direction);
        if (bounce == 0) {
            rate = photon_density(scene, hit.shape, surface->position) * emitter.probability;
            light_pdf = emitter_pdf(scene, emitter, (Ray){surface->position, to_light}, hit.distance);
            bsdf_pdf = next.camera_pdf;
            path.throughput = scale(path.throughput, emitter_falloff(scene, emitter, to_light, hit.distance));
        }
        const Float cameras = camera_weight(rate * merge_area(scene, surface->position), light_pdf, bsdf_pdf);
        const Float share = 1.0f - cameras;
        const Mask rough = alive & bsdf_is_rough(&vertex.bsdf);
        if (bounce > 0 && any_lane(rough)) {
            const Vec3 flux = scale(path.throughput, share);
            const Vec3 outwards = outward_normal(surface);
            // A polished surface gathers little.
            const Float worth = largest(flux) * (next.onwards.pdf < WIDE_DENSITY ? (Float)1.0f : 0.1f);
            keep(&kept,
                 (Deposit){surface->position, to_light, flux, packed_facts(outwards, bounce),
                           is_sharp ? cameras : -1.0f, rough ? worth : 0.0f},
                 unit_float(bits_for(&path, DIMENSION_BLUR)));
        }

        if (bounce > 0) is_sharp &= next.camera_pdf >= SMOOTH_DENSITY;
        path.ray = scattered_ray(&vertex, next.onwards.light);
        depart(&path, &vertex, next.onwards.light, next.camera_pdf);
        path.throughput = scale(multiply(path.throughput, next.onwards.weight),
                                shading_normal_factor(surface, to_light, path.ray.direction));
        // Roulette keeps photons about equally bright. Only a rough surface is gambled on, lest a caustic be speckled.
        const Float brightness = largest(path.throughput) / first_flux;
        const Float probability =
            rough ? lesser(brightness * (bounce == 0 ? 4.0f * share + 0.02f : (Float)1.0f), 1.0f) : 1.0f;
        alive &= (brightness > 0.0f) & (unit_float(bits_for(&path, DIMENSION_ROULETTE)) < probability);
        path.throughput = scale(path.throughput, 1.0f / probability);
    }
    kept.other.flux = scale(kept.other.flux, kept.others_worth / kept.other.worth);
    return kept;
}
