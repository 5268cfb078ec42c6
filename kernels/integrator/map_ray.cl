// A shadow ray for the map: what it is worth beside the bounce, and what it finds.
#pragma once
#include "catcher/shadow.cl"
#include "caustics/weights.cl"
#include "guiding/sampling.cl"
#include "integrator/media.cl"
#include "light/map.cl"
#include "light/panes.cl"
#include "sampling/mis.cl"

/// Through a tree a shadow ray costs far more than a look at the map, so it is spent on the best of several directions
/// (Talbot et al., "Importance Resampling for Global Illumination", 2005).
#define MOST_CANDIDATES (HAS_TREE ? 4 : 1)

INLINE int map_candidates(const Scene* scene) { return USES(scene, TREE) ? MOST_CANDIDATES : 1; }

/// That of the BSDF's own sample.
INLINE Float map_mis_weight(const Scene* scene, Float bsdf_pdf, Float map_pdf) {
    return balance_heuristic(bsdf_pdf, map_candidates(scene) * map_pdf);
}

/// Whether the BSDF's own sample alone finds the map. A guide's shadow rays are of use even where it has one texel.
INLINE Mask sees_map_sharply(const Scene* scene, Float pdf) {
    const Mask sharp = is_sharp(&scene->settings->environment, pdf);
    return USES(scene, GUIDING) ? sharp & (scattering_width(pdf) == WIDTH_NARROW) : sharp;
}

/// Whether a scattering only gathers the map's light, so that its ray may read single texels beyond panes.
INLINE Mask gathers_through_panes(const Scene* scene, const Path* path, Float pdf) {
    const Int width = scattering_width(pdf);
    return has_dome(scene) ? (width == WIDTH_WIDE) | (path->is_spread & (width != WIDTH_NARROW))
                           : width != WIDTH_NARROW;
}

/// Whether shadow rays share in that.
INLINE Mask samples_through_panes(const Scene* scene, const Path* path, const Vertex* vertex, Vec3 to_light,
                                  Float pdf) {
    return gathers_through_panes(scene, path, pdf) & !sees_map_sharply(scene, pdf) &
           !stays_in_view(scene, path, vertex, to_light);
}

/// Light that arrives unless something is in the way.
typedef struct {
    Vec3 direction;
    Vec3 light;
    Float against_photons;  ///< a further weight, where it comes through no shadow catcher or pane
    TexelAddress texel;
} Candidate;

/// It is weighed against the bounce by `guidance` if there is guiding, and otherwise by `facing`.
REUSED Candidate map_candidate(const Scene* scene, MapTexels map, const Path* path, const Vertex* vertex, Facing facing,
                               const Guidance* guidance, MapSample sample) {
    const Vec3 to_light = to_frame(vertex->frame, sample.direction);
    const BsdfEval eval = bsdf_evaluate(&vertex->bsdf, to_light);
    const LightSample light = map_sample_from(scene, map, receiver_at(vertex), facing, sample, 0);
    const Float against_photons = weight_against_photons(scene, path, LIGHT_MAP, light.photon_pdf, eval.pdf);
    const Float of_bounce =
        USES(scene, GUIDING)
            ? guided_mis_weight(scene, shadow_odds(scene, guidance, sample.texel, sample.direction, eval.pdf),
                                light.radiance)
            : map_mis_weight(scene, eval.pdf, light.pdf);
    const Float weight = (1.0f - of_bounce) *
                         (USES(scene, CATCHER) || crosses_panes(scene) ? (Float)1.0f : against_photons) *
                         lit_fraction(scene, path, vertex, to_light, eval);
    const Vec3 scattered = multiply(eval.value, scale(light.radiance, weight * sample.solid_angle));
    // The BSDF's own sample alone finds a sharp image of the map, and the floor of a dome.
    Mask counts = (eval.pdf > 0.0f) & !sees_map_sharply(scene, eval.pdf);
    if (has_dome(scene))
        counts &= path->is_spread | (scattering_width(eval.pdf) == WIDTH_WIDE) | (sample.direction.y >= 0.0f);
    return (Candidate){sample.direction, choose(counts, scattered, grey(0.0f)), against_photons, sample.texel};
}

/// Goes on with a candidate's ray that has ended on a pane. It leaves in `sample` the light that it finds, and in
/// `texel` where. Returns the lanes that find any.
REUSED Mask look_through_panes(const Scene* scene, MapTexels map, const Path* path, const Vertex* vertex,
                               LightSample* sample, TexelAddress* texel, Mask lanes) {
    constant Environment* environment = &scene->settings->environment;
    const Vec3 to_light = to_frame(vertex->frame, sample->ray.direction);
    const BsdfEval eval = bsdf_evaluate(&vertex->bsdf, to_light);
    lanes &= samples_through_panes(scene, path, vertex, to_light, eval.pdf) &
             (largest(carried(path, sample->radiance)) > 0.0f);
    Medium medium = {0};
    if (uses_volumes(scene))
        medium = (Medium){stack_of_shadow_ray(vertex, sample->ray), (Float)0.0f, vertex->boundary.end};
    const UInt bits = hash(bits_for(path, DIMENSION_SHADOW_ALPHA) ^ bits_as_uint(to_light.x));
    const Crossing crossing = cross_panes(scene, sample->ray, sample->hit, medium, sample->most_walls, bits, lanes);
    if (!any_lane(crossing.escaped)) return NO_LANES;

    const MapLight expected = texel_light(environment, map, *texel);
    const Mask turned = crossing.escaped & !is_undeflected(scene, sample->ray.direction, crossing.direction);
    *texel = turned ? random_texel(environment, crossing.direction, ~bits) : *texel;
    const MapLight found = texel_light(environment, map, *texel);
    Float weight = largest(sample->radiance) / largest(multiply(eval.value, expected.radiance));
    // A channel in which nothing was expected takes the weight of the brightest.
    const Vec3 light =
        multiply(found.radiance, divided_or(sample->radiance, expected.radiance, scale(eval.value, weight)));
    weight = 1.0f;
    if (USES(scene, CAUSTICS) && scene->settings->caustics.probabilities[LIGHT_MAP] > 0.0f) {
        const Float rate = merge_area_after(scene, path, &vertex->surface, eval.pdf) *
                           photon_density(scene, crossing.shape, crossing.position) *
                           rate_through_panes(scene, map, sample->ray.direction);
        weight = camera_weight(rate * scene->settings->caustics.probabilities[LIGHT_MAP], bright_pdf(scene, found),
                               crossing.pdf);
    }
    sample->radiance = choose(crossing.escaped, multiply(scale(light, weight), crossing.passed), sample->radiance);
    return crossing.escaped;
}

/// Adds what a candidate's ray sees, and returns the share of its light that this is.
REUSED Float add_if_seen(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex,
                         const Candidate* candidate, Mask lanes) {
    LightSample sample = {
        leave_towards(&vertex->surface, candidate->direction, alpha_seed_for(path, DIMENSION_SHADOW_ALPHA)),
        candidate->light, .most_walls = bounces_left(scene, path)};
    start_in_volumes(vertex, &sample);
    Mask seen = map_is_seen(scene, &sample, lanes);
    TexelAddress texel = candidate->texel;
    if (USES(scene, CATCHER) || crosses_panes(scene))
        sample.radiance = scale(sample.radiance, seen ? candidate->against_photons : 1.0f);
    if (crosses_panes(scene)) {
        const Mask on_pane = lanes & may_be_pane(scene, sample.hit.shape);
        if (any_lane(on_pane)) seen |= look_through_panes(scene, map, path, vertex, &sample, &texel, on_pane);
    }
    if (USES(scene, CATCHER)) {
        // A catcher shows the map, darkened by its shadow.
        const Mask caught = lanes & !seen & is_catcher(scene, sample.hit);
        if (any_lane(caught)) {
            const Shadow shadow =
                shadow_at(scene, map, path->sampler, path->bounces + 1, sample.ray, sample.hit, NO_LANES, caught);
            sample.radiance =
                choose(caught, multiply(sample.radiance, subtract(grey(1.0f), shadow.share)), sample.radiance);
        }
        seen |= caught;
    }
    add_direct_light(scene, path, seen, source_in_texel(texel), carried(path, sample.radiance), &vertex->bsdf,
                     to_frame(vertex->frame, candidate->direction));
    return seen ? largest(sample.radiance) / largest(candidate->light) : 0.0f;
}
