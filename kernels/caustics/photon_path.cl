// The walker that carries light from a bright source, and leaves photons.
#pragma once
#include "catcher/fade.cl"
#include "caustics/deposits.cl"
#include "caustics/emission.cl"
#include "caustics/grid.cl"
#include "integrator/step.cl"
#include "light/panes.cl"
#include "material/adjoint.cl"

typedef struct {
    Aim aim;
    EmissionSample emission;
    Float first_flux;
    Float rate, light_pdf, bsdf_pdf;  ///< of the first surface, for `camera_weight`
    Mask has_scattered;               ///< clear walls that it has only passed do not count
    Mask met_only_glass;
    Mask is_sharp;   ///< it has scattered only narrowly since that surface, so gloss gathers it
    Float survival;  ///< over its brightness
    Int crossings;   ///< of panes, if that is all that it has met since the map
    Deposits kept;
} PhotonWalker;

/// What a tilted normal does to light but not to a view (Veach's thesis, 5.3).
INLINE Float shading_normal_factor(const Scene* scene, const Surface* surface, Vec3 in, Vec3 out) {
    if (!USES(scene, MESHES) && !USES(scene, CHARTS)) return 1.0f;
    const Float above = dot3(in, surface->normal) * dot3(out, surface->face_normal);
    const Float below = dot3(in, surface->face_normal) * dot3(out, surface->normal);
    return magnitude(above) / greater(magnitude(below), 1e-12f);
}

INLINE Mask photon_on_hit(const Scene* scene, MapTexels map, PhotonWalker* walker, Path* path, Hit hit, Mask lanes) {
    return lanes &
           (walker->has_scattered ? hit.shape != NO_SHAPE
                                  : is_on_target(scene, walker->aim, hit.shape) | may_be_clear_wall(scene, hit));
}

/// Notes what the MIS weights need of the first surface that scatters a photon.
INLINE void land(const Scene* scene, PhotonWalker* walker, Path* path, const Vertex* vertex, Float camera_pdf,
                 Mask lanes) {
    const Surface* surface = &vertex->surface;
    const Landing landing =
        land_emission(scene, &walker->emission, (Ray){surface->position, negate(path->ray.direction)},
                      whole_distance(path, vertex->hit));
    const Float rate = photon_density(scene, surface->shape, surface->position) * walker->emission.probability;
    walker->rate = lanes ? rate : walker->rate;
    walker->light_pdf = lanes ? landing.photon_pdf : walker->light_pdf;
    walker->bsdf_pdf = lanes ? camera_pdf : walker->bsdf_pdf;
    const Float left = is_on_target(scene, walker->aim, surface->shape) ? landing.falloff : 0.0f;
    path->throughput = scale(path->throughput, lanes ? left : 1.0f);
}

/// Moves a `choice` so that it falls on the clear wall with a probability of `wanted` at most, and on the other layers
/// in their proportions. `weight` is multiplied by what makes up for that.
INLINE Float limit_clear_wall(const Pbr* pbr, Float wanted, Float choice, Float* weight) {
    Float above = 0.0f;
#define ADD_IF_ABOVE(name, Lobe, feature) \
    if (HAS_LAYER(pbr, feature) && LAYER_##name < LAYER_clear_wall) above += pbr->name##_probability;
    PBR_LOBES(ADD_IF_ABOVE)
    const Float own = pbr->clear_wall_probability;
    const Mask is_moved = (own > wanted) & (own < 0.999f), is_clear = choice < wanted;
    const Float stretch = is_clear ? own / wanted : (1.0f - own) / (1.0f - wanted), other = (choice - wanted) * stretch;
    *weight *= is_moved ? stretch : 1.0f;
    return is_moved ? (is_clear ? above + choice * stretch : other < above ? other : other + own) : choice;
}

INLINE BsdfSample photon_on_vertex(const Scene* scene, MapTexels map, PhotonWalker* walker, Path* path,
                                   const Vertex* vertex, Mask lanes) {
    const Surface* surface = &vertex->surface;
    Float choice = lobe_choice(path), weight = 1.0f;
    if (USES(scene, CLEAR_WALLS)) {
        // A photon that is aimed at a clear wall is there for its reflection.
        const Mask is_aim = !walker->has_scattered & is_on_target(scene, walker->aim, surface->shape) &
                            (vertex->bsdf.kind == MATERIAL_PBR);
        choice = limit_clear_wall(&vertex->bsdf.pbr, is_aim ? (Float)0.3f : 1.0f, choice, &weight);
    }
    const Adjoint next = sample_from_light(vertex->material, energy_tables(scene), &vertex->bsdf, surface->from_outside,
                                           pair_for(path, DIMENSION_DIRECTION), choice);
    const Vec3 to_light = negate(path->ray.direction);
    const Mask passes = passes_straight(&next.onwards), is_first = !walker->has_scattered & !passes;
    if (any_lane(lanes & is_first)) land(scene, walker, path, vertex, next.camera_pdf, is_first);
    const Mask rough = bsdf_is_rough(&vertex->bsdf), on_catcher = vertex->bsdf.kind == MATERIAL_CATCHER;
    const Mask is_behind_panes = crosses_panes(scene) ? lanes & rough & (walker->crossings > 0) : NO_LANES;
    const Float rate = any_lane(is_behind_panes)
                           ? walker->rate * (is_behind_panes ? rate_through_panes(scene, map, to_light) : 1.0f)
                           : walker->rate;
    // No shadow ray leaves a narrow scattering.
    const Mask has_new_rate = is_behind_panes & (scattering_width(next.camera_pdf) != WIDTH_NARROW);
    walker->rate = has_new_rate ? rate : walker->rate;
    if (crosses_panes(scene))
        walker->crossings = count_crossing(scene, walker->crossings, surface->shape, &next.onwards, next.camera_pdf);
    const Float of_camera = camera_weight(rate * merge_area(scene, surface), walker->light_pdf, walker->bsdf_pdf);
    const Mask stays =
        walker->has_scattered & (rough | (USES(scene, CAUGHT_GLASS) ? on_catcher & walker->met_only_glass : NO_LANES));
    if (any_lane(stays)) {
        Vec3 flux = scale(path->throughput, 1.0f - of_camera);
        if (USES(scene, CAUGHT_GLASS)) {
            const Fade fade = fade_at(scene, vertex->material, surface->position);
            flux = scale(flux, on_catcher ? nearness(whole_distance(path, vertex->hit), fade) : 1.0f);
        }
        // A polished surface gathers little.
        const Float worth = largest(flux) * (scattering_width(next.onwards.pdf) == WIDTH_WIDE ? (Float)1.0f : 0.1f);
        keep(&walker->kept,
             (Deposit){surface->position, to_light, flux, packed_facts(surface, path->bounces),
                       walker->is_sharp ? of_camera : -1.0f, stays ? worth : 0.0f},
             unit_float(bits_for(path, DIMENSION_BLUR)));
    }
    walker->is_sharp &= !walker->has_scattered | (scattering_width(next.camera_pdf) == WIDTH_NARROW);
    walker->has_scattered |= is_first;
    if (USES(scene, CAUGHT_GLASS)) walker->met_only_glass &= bsdf_is_clear(&vertex->bsdf);
    // Only a rough surface is gambled on, lest a caustic be speckled.
    const Mask is_wall = USES(scene, CLEAR_WALLS)
                             ? is_clear_wall(vertex->material) & (scattering_width(next.camera_pdf) == WIDTH_NARROW)
                             : NO_LANES;
    walker->survival =
        rough & !is_wall ? (is_first | has_new_rate ? 4.0f * (1.0f - of_camera) + 0.02f : 1.0f) : INFINITY;

    BsdfSample sample = next.onwards;
    sample.pdf = next.camera_pdf;  // so that it changes its wavelength where a path from the camera would
    const Float factor = shading_normal_factor(scene, surface, to_light, from_frame(vertex->frame, sample.light));
    sample.weight = choose(on_catcher, grey(0.0f), scale(sample.weight, factor * weight));
    return sample;
}

/// Roulette keeps photons about equally bright.
INLINE Mask photon_goes_on(const Scene* scene, PhotonWalker* walker, Path* path, Mask lanes) {
    return lanes & survives(path, lesser(largest(path->throughput) / walker->first_flux * walker->survival, 1.0f),
                            unit_float(bits_for(path, DIMENSION_ROULETTE)));
}

DEFINE_WALK(photon, PhotonWalker, false)

INLINE Deposits trace_photon_path(const Scene* scene, MapTexels map, Sampler sampler) {
    Path path = {sampler};
    PhotonWalker walker = {
        pick_target(scene, stratified_pair(sampler, DIMENSION_FILTER), bits_for(&path, DIMENSION_LIGHT)),
        .met_only_glass = ALL_LANES};
    const Mask lit = launch_photons(scene, map, &path, walker.aim, &walker.emission);
    walker.is_sharp = has_dome(scene) ? walker.emission.kind != LIGHT_MAP : ALL_LANES;  // see `merge_rate_for`
    walker.crossings = walker.emission.kind == LIGHT_MAP ? (Int)0 : (Int)NOT_ONLY_CROSSED;
    walker.first_flux = largest(path.throughput);
    if (uses_volumes(scene)) path.medium.stack = stack_around(scene, path.ray, lit & !walker.emission.distant);
    photon_walk(scene, map, &walker, &path, lit, scene->settings->max_bounces);
    Deposits kept = walker.kept;
    kept.other.flux = scale(kept.other.flux, kept.others_worth / kept.other.worth);
    if (USES(scene, LIGHT_GROUPS)) {
        const EmissionSample* from = &walker.emission;
        const LightOrigin of_map = USES(scene, PANELS) ? from->texel : (Int)~GROUP_OF_MAP;
        kept.origin =
            from->kind == LIGHT_MAP ? of_map : ~source_of_light(scene, from->kind, from->shape, from->index).group;
    }
    return kept;
}
