// The walker that carries light from a bright source, and leaves photons.
#pragma once
#include "caustics/deposits.cl"
#include "caustics/emission.cl"
#include "caustics/grid.cl"
#include "integrator/step.cl"
#include "material/adjoint.cl"

struct Walker {
    Aim aim;
    EmissionSample emission;
    Float first_flux;
    Float rate, light_pdf, bsdf_pdf;  ///< of the first surface, for `camera_weight`
    Mask is_sharp;                    ///< it has scattered only narrowly since that surface
    Float survival;                   ///< over its brightness
    Deposits kept;
};

/// What a tilted normal does to light but not to a view (Veach's thesis, 5.3).
INLINE Float shading_normal_factor(const Surface* surface, Vec3 in, Vec3 out) {
    if (!HAS_MESHES && !HAS_CHARTS) return 1.0f;
    const Float above = dot3(in, surface->normal) * dot3(out, surface->face_normal);
    const Float below = dot3(in, surface->face_normal) * dot3(out, surface->normal);
    return magnitude(above) / greater(magnitude(below), 1e-12f);
}

INLINE Mask on_hit(const Scene* scene, MapTexels map, Walker* walker, Path* path, Hit hit, Mask lanes) {
    return lanes & (any_lane(is_first_ray(path)) ? is_on_target(scene, walker->aim, hit.shape) : hit.shape != NO_SHAPE);
}

INLINE BsdfSample on_vertex(const Scene* scene, MapTexels map, Walker* walker, Path* path, const Vertex* vertex,
                            Mask lanes) {
    const Surface* surface = &vertex->surface;
    const Adjoint next = sample_from_light(vertex->material, energy_tables(scene), &vertex->bsdf, surface->from_outside,
                                           pair_for(path, DIMENSION_DIRECTION), lobe_choice(path));
    const Vec3 to_light = negate(path->ray.direction);
    const bool is_first = any_lane(is_first_ray(path));
    if (is_first) {
        const Landing landing =
            land_emission(scene, &walker->emission, (Ray){surface->position, to_light}, vertex->hit.distance);
        walker->rate = photon_density(scene, surface->shape, surface->position) * walker->emission.probability;
        walker->light_pdf = landing.photon_pdf;
        walker->bsdf_pdf = next.camera_pdf;
        path->throughput = scale(path->throughput, landing.falloff);
    }
    const Float of_camera =
        camera_weight(walker->rate * merge_area(scene, surface->position), walker->light_pdf, walker->bsdf_pdf);
    const Mask rough = bsdf_is_rough(&vertex->bsdf);
    if (!is_first && any_lane(rough)) {
        const Vec3 flux = scale(path->throughput, 1.0f - of_camera);
        // A polished surface gathers little.
        const Float worth = largest(flux) * (scattering_width(next.onwards.pdf) == WIDTH_WIDE ? (Float)1.0f : 0.1f);
        keep(&walker->kept,
             (Deposit){surface->position, to_light, flux, packed_facts(outward_normal(surface), path->bounces),
                       walker->is_sharp ? of_camera : -1.0f, rough ? worth : 0.0f},
             unit_float(bits_for(path, DIMENSION_BLUR)));
    }
    if (!is_first) walker->is_sharp &= scattering_width(next.camera_pdf) == WIDTH_NARROW;
    // Only a rough surface is gambled on, lest a caustic be speckled.
    walker->survival = rough ? (is_first ? 4.0f * (1.0f - of_camera) + 0.02f : (Float)1.0f) : INFINITY;

    BsdfSample sample = next.onwards;
    sample.pdf = next.camera_pdf;  // so that it changes its wavelength where a path from the camera would
    sample.weight =
        scale(sample.weight, shading_normal_factor(surface, to_light, from_frame(vertex->frame, sample.light)));
    return sample;
}

/// Roulette keeps photons about equally bright.
INLINE Mask goes_on(Walker* walker, Path* path, Mask lanes) {
    return lanes & survives(path, lesser(largest(path->throughput) / walker->first_flux * walker->survival, 1.0f));
}

INLINE Deposits trace_photon_path(const Scene* scene, MapTexels map, Sampler sampler) {
    Path path = {sampler};
    Walker walker = {pick_target(scene, stratified_pair(sampler, DIMENSION_FILTER), bits_for(&path, DIMENSION_LIGHT)),
                     .is_sharp = ALL_LANES};
    const Mask lit = launch_photons(scene, map, &path, walker.aim, &walker.emission);
    walker.first_flux = largest(path.throughput);
    if (HAS_VOLUMES) path.medium.stack = stack_around(scene, path.ray, lit & !walker.emission.distant);
    walk(scene, map, &walker, &path, lit, scene->settings->max_bounces);
    Deposits kept = walker.kept;
    kept.other.flux = scale(kept.other.flux, kept.others_worth / kept.other.worth);
    return kept;
}
