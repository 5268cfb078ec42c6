// The share of the direct light that objects take from a point of a shadow catcher. Only what they block is sampled,
// and the whole is known. So the share is exactly 0 in the open, and right on average, though one estimate may
// exceed 1.
#pragma once
#include "catcher/fade.cl"
#include "catcher/open_light.cl"
#include "integrator/media.cl"
#include "sampling/mis.cl"

typedef struct {
    Vec3 share;
    Vec3 per_light;  ///< the share that a unit of irradiance makes
    Fade fade;
    Mask meets_glass;  ///< the path's own next ray does
} Shadow;

/// The rays that look for what is in the way. The first for area lights looks for their shadow, and all of them
/// together measure their light.
enum { PROBE_COSINE, PROBE_MAP, PROBE_PUNCTUAL, PROBE_AREA, AREA_PROBES = 8 };

/// What is taken. Opaque things cast a grey shadow, and glass one of each channel, so that a clear pane is clear under
/// a light of any colour.
typedef struct {
    Float by_opaque;
    Vec3 by_glass;
} Taken;

INLINE Float ratio_or_zero(Float above, Float below) { return below > 1e-30f ? above / below : 0.0f; }

/// A random number, moved on round the unit interval.
INLINE Float shifted(Float u, float step) { return (u + step) - to_float(to_int(u + step)); }

/// How much of a surface transmits, and in `tint` with what colour.
INLINE Float clearness_at(const Scene* scene, Ray ray, Hit hit, Mask lanes, Vec3* tint) {
    Material material = material_of(scene, hit.shape);
    const Int kind = material_kind(&material);
    const Mask is_glass = (kind == MATERIAL_SMOOTH_GLASS) | (kind == MATERIAL_ROUGH_GLASS);
    const Mask varies = lanes & (material_number(&material, PARAMETER_TRANSMISSION) > 0.0f);
    if (USES(scene, TEXTURES) && any_lane(varies)) shading_point(scene, ray, hit, varies, &material);
    *tint = material_color(&material, PARAMETER_COLOR);
    const Float of_pbr =
        material_number(&material, PARAMETER_TRANSMISSION) * (1.0f - material_number(&material, PARAMETER_METALLIC));
    return lanes ? (is_glass ? 1.0f : of_pbr) : 0.0f;
}

INLINE Int object_of(const Scene* scene, Int shape) { return gather_int(scene->shape_objects, max(shape, (Int)0)); }

/// A lamp's body is part of the lamp, so what that hides of it gives no light to take. `first` is what the sample's ray
/// met.
INLINE Mask is_behind_own_body(const Scene* scene, const LightSample* sample, Hit first, Mask lanes) {
    const Int lamp = object_of(scene, sample->hit.shape);
    const Mask is_first = lanes & (object_of(scene, first.shape) == lamp);
    lanes &= !is_first & (sample->hit.shape >= first_instance(scene));
    if (!any_lane(lanes)) return is_first;
    Ray back = sample->ray;
    back.origin = add_scaled(back.origin, back.direction, 0.9999f * sample->distance);
    back.direction = negate(back.direction);
    back.from_shape = NO_SHAPE;
    const Sight last = sight_along(scene, back, sample->distance, (Int)MOST_PASSED_SURFACES, lanes);
    return is_first | (lanes & (last.hit.shape != NO_SHAPE) & (object_of(scene, last.hit.shape) == lamp));
}

/// The irradiance that a probe of the map stands for.
INLINE Vec3 light_of_map_probe(const Scene* scene, MapTexels map, const Path* path, Receiver receiver, int probe,
                               const LightSample* sample, Float cosine) {
    constant Environment* environment = &scene->settings->environment;
    const Float cosine_pdf = cosine * (1.0f / PI);
    if (probe == PROBE_MAP)
        return scale(sample->radiance, balance_heuristic(sample->pdf, cosine_pdf) * cosine * sample->solid_angle);
    const Arrival arrival = {sample->ray, .facing_weight = map_facing(scene, receiver).weight,
                             .texel = random_texel(environment, sample->ray.direction, bits_for(path, DIMENSION_BLUR))};
    return scale(texel_light(environment, map, arrival.texel).radiance,
                 balance_heuristic(cosine_pdf, map_pdf(scene, map, arrival)) * PI);
}

/// Returns the lanes that have one.
INLINE Mask draw_probe(const Scene* scene, MapTexels map, const Path* path, Receiver receiver, int probe,
                       LightSample* sample, Mask lanes) {
    const UInt alpha_seed = alpha_seed_for(path, DIMENSION_SHADOW_ALPHA);
    if (probe == PROBE_COSINE) {
        // The very ray that the path would go on with, so that what glass gives back cancels the noise of this.
        const Path next = {path->sampler, .bounces = path->bounces + 1};
        const Vec3 direction = from_frame(frame_around(receiver.surface->normal),
                                          cosine_hemisphere(polar_from_square(pair_for(path, DIMENSION_DIRECTION))));
        *sample = (LightSample){leave_towards(receiver.surface, direction, alpha_seed_for(&next, DIMENSION_ALPHA))};
    } else if (probe == PROBE_MAP) {
        const LightRandom random = {pair_for(path, DIMENSION_LIGHT_AND_LOBE).x, bits_for(path, DIMENSION_JITTER),
                                    .alpha_seed = alpha_seed};
        *sample = map_sample(scene, map, receiver, random, lanes);
    }
    if (probe < PROBE_PUNCTUAL) {
        sample->distance = FAR_AWAY;
        return probe == PROBE_MAP && scene->settings->environment.sampled_rows == 0 ? NO_LANES : lanes;
    }
    // Further probes are shifted along a lattice, so that they are spread evenly and each is as likely anywhere.
    const float turn = max(probe - PROBE_AREA, 0) * (1.0f / AREA_PROBES);
    const Vec2 point = pair_for(path, DIMENSION_LIGHT_POINT);
    const LightRandom random = {shifted(pair_for(path, DIMENSION_LIGHT).x, turn), bits_for(path, DIMENSION_LIGHT),
                                vec2(shifted(point.x, 3.0f * turn), shifted(point.y, 5.0f * turn)), alpha_seed};
    if (USES(scene, PUNCTUAL_LIGHTS) && probe == PROBE_PUNCTUAL && scene->settings->light_counts[LIGHT_PUNCTUAL] > 0) {
        *sample = punctual_sample(scene, map, receiver, random, lanes);
        return lanes & (largest(sample->radiance) > 0.0f);
    }
    if (!USES(scene, AREA_LIGHTS) || probe == PROBE_PUNCTUAL || scene->settings->light_counts[LIGHT_AREA] == 0)
        return NO_LANES;
    *sample = area_light_sample(scene, map, receiver, random, lanes);
    return area_light_in_the_open(scene, sample, lanes);
}

/// For the catcher at `hit`, with the random numbers of a path after `bounces`. Where the path `follows_glass`, all
/// that glass blocks is taken, and the path brings back what gets through. Elsewhere glass takes what its colour does.
KERNEL_BODY Shadow shadow_at(const Scene* scene, MapTexels map, Sampler sampler, Int bounces, Ray ray, Hit hit,
                             Mask follows_glass, Mask lanes) {
    const Path path = {sampler, .bounces = bounces};
    Material material;
    const Surface surface = shading_point(scene, ray, hit, lanes, &material);
    const Receiver receiver = {&surface, NO_LANES};
    Shadow shadow = {.fade = fade_at(scene, &material, surface.position)};
    const Vec3 known = open_light(scene, &surface);
    Vec3 open = known;
    Taken taken = {0};
    const int probes = USES(scene, AREA_LIGHTS)       ? PROBE_AREA + AREA_PROBES
                       : USES(scene, PUNCTUAL_LIGHTS) ? PROBE_AREA
                                                      : PROBE_PUNCTUAL;
#pragma unroll 1
    for (int probe = 0; probe < probes; ++probe) {
        if (probe == PROBE_AREA + 1) lanes &= follows_glass | (taken.by_opaque + largest(taken.by_glass) > 0.0f);
        if (!any_lane(lanes)) break;
        LightSample sample = {0};
        Mask traced = draw_probe(scene, map, &path, receiver, probe, &sample, lanes);
        const Float cosine = dot3(sample.ray.direction, surface.normal), limit = 0.9999f * sample.distance;
        traced &= cosine > 0.0f;
        Vec3 light = scale(sample.radiance, cosine * sample.solid_angle);
        if (probe > PROBE_AREA) traced &= luminance(light) > 1e-3f * luminance(known);  // or it is not worth a ray
        if (!any_lane(traced)) continue;

        const Sight sight = sight_along(scene, sample.ray, limit, (Int)MOST_PASSED_SURFACES, traced);
        // What one catcher takes from another is in the photograph already.
        Mask blocked = traced & (sight.hit.distance < limit) & !is_catcher(scene, sight.hit);
        if (USES(scene, AREA_LIGHTS) && probe >= PROBE_AREA) {
            const Mask is_own = is_behind_own_body(scene, &sample, sight.hit, blocked);
            traced &= !is_own;
            blocked &= !is_own;
            open = choose(traced, add_scaled(open, light, 1.0f / AREA_PROBES), open);
        }
        const Mask dimmed = traced & (smallest(sight.passed) < 1.0f);
        if (probe > PROBE_AREA || !any_lane(blocked | dimmed)) continue;

        if (probe < PROBE_PUNCTUAL) light = light_of_map_probe(scene, map, &path, receiver, probe, &sample, cosine);
        const Vec3 by_walls = multiply(light, subtract(grey(1.0f), sight.passed));
        taken.by_glass = choose(
            dimmed, add_scaled(taken.by_glass, by_walls, nearness(sight.first_distance, shadow.fade)), taken.by_glass);
        light = scale(multiply(light, sight.passed), nearness(sight.hit.distance, shadow.fade));
        Vec3 tint = grey(0.0f);
        const Float clearness =
            USES(scene, CAUGHT_GLASS) ? clearness_at(scene, sample.ray, sight.hit, blocked, &tint) : (Float)0.0f;
        const Vec3 by_glass = choose(follows_glass, light, multiply(light, subtract(grey(1.0f), tint)));
        taken.by_opaque += blocked ? luminance(light) * (1.0f - clearness) : 0.0f;
        taken.by_glass = choose(clearness > 0.0f, add_scaled(taken.by_glass, by_glass, clearness), taken.by_glass);
        if (probe == PROBE_COSINE) shadow.meets_glass = dimmed | (clearness > 0.0f);
    }
    const Float strength = USES(scene, SHADOW_FADE) ? material_number(&material, PARAMETER_STRENGTH) : (Float)1.0f;
    shadow.per_light =
        vec3(ratio_or_zero(strength, open.x), ratio_or_zero(strength, open.y), ratio_or_zero(strength, open.z));
    shadow.share = add(grey(taken.by_opaque * ratio_or_zero(strength, luminance(open))),
                       multiply(taken.by_glass, shadow.per_light));
    return shadow;
}
