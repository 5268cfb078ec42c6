// The caustic inside a body. A walk that comes out through polished glass would meet a small light only by chance, and
// photons are no help to it. So at such a surface one photon is sent straight from a light, and it counts if it goes on
// in nearly the path's direction. That keeps its energy, and blurs by an angle which shrinks with the samples
// (Kaplanyan and Dachsbacher, "Path Space Regularization", 2013). The weights are those of caustics/weights.cl.
#pragma once
#include "caustics/weights.cl"
#include "light/lights.cl"
#include "light/panes.cl"
#include "material/adjoint.cl"
#include "volume/walk.cl"

/// A wider one would blunt a phase function, and so change a body's colour.
#define WIDEST_BLUR 0.5f

/// In the disc of projected directions. It widens by about a pixel what the walk itself has blurred.
INLINE Float blur_radius(const Scene* scene, const Path* path, Vec3 position) {
    const Float pixel = pixel_size_at(scene, position);
    const Float spread = sqrt(path->wandered * (1.0f / 3));  // along one axis
    const Float round = to_float(reverse_bits(path->sampler.reversed_index) >> SET_SAMPLE_BITS);
    const Float radius = 2.0f * sqrt(pixel * (pixel + 2.0f * spread)) / path->flown;
    return lesser(radius, WIDEST_BLUR) / sqrt(sqrt(sqrt(round + 1.0f)));
}

/// The blur turns light aslant on average, so it would scatter nearer the surface. This gives it the depth that it has
/// at the cosine `unblurred`, exactly so under a flat surface.
INLINE Vec3 depth_correction(const Scene* scene, const Path* path, const Vertex* vertex, Float unblurred) {
    const Mask is_direct = is_in_volume_with(scene, path, RANK_SCATTERS) & (path->flown == vertex->hit.distance);
    if (!any_lane(is_direct)) return grey(1.0f);
    const Material material = material_of_volume(scene, is_direct ? path->medium.stack.ranks[0] : 0);
    const Float stretch = lesser(vertex->bsdf.view.z / unblurred, 2.0f);
    const Vec3 depth = scale(extinction_of_volume(&material), path->flown * (stretch - 1.0f));
    const Vec3 left =
        vec3(decay(greater(depth.x, -3.0f)), decay(greater(depth.y, -3.0f)), decay(greater(depth.z, -3.0f)));
    return choose(is_direct, scale(left, stretch), grey(1.0f));
}

KERNEL_BODY void add_blurred_light(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex, Float radius,
                                   Mask lanes) {
    const Surface* surface = &vertex->surface;
    const Vec2 pick = pair_for(path, DIMENSION_SHADOW_ALPHA), point = pair_for(path, DIMENSION_ALPHA);
    const UInt bits = hash(bits_for(path, DIMENSION_LIGHT_POINT));
    const EmissionSample emission = sample_emission(scene, map, (LightRandom){pick.x, bits, point}, pick.y);
    const Vec3 way = choose(emission.distant, emission.place, subtract(emission.place, surface->position));
    const Float length = sqrt(dot3(way, way));
    const Vec3 to_light = scale(way, 1.0f / length), arrival = to_frame(vertex->frame, to_light);
    lanes &= (path->merges_map | (emission.kind != LIGHT_MAP)) & (largest(emission.strength) > 0.0f);

    // As for any photon, a surface that is lit from behind is turned over.
    const Mask from_outside = surface->from_outside != (arrival.z < 0.0f);
    Bsdf facing_light;
    find_bsdf(vertex->material, energy_tables(scene), vec3(arrival.x, arrival.y, greater(magnitude(arrival.z), 1e-7f)),
              from_outside, lanes, &facing_light);
    const Adjoint next =
        sample_from_light(vertex->material, energy_tables(scene), &facing_light, from_outside,
                          vec2(unit_float(derive_key(bits, 0x2c1b3c6du)), unit_float(derive_key(bits, 0x297a2d39u))),
                          unit_float(hash(bits)));
    // The kernel is kept inside the disc, or a grazing light would lose a part of it.
    const Vec3 onwards = next.onwards.light, view = vertex->bsdf.view;
    const Float inwards = lesser((1.0f - radius) * inverse_sqrt(square(onwards.x) + square(onwards.y)), 1.0f);
    lanes &= (onwards.z * arrival.z > 0.0f) & (largest(next.onwards.weight) > 0.0f) &
             (square(onwards.x * inwards - view.x) + square(onwards.y * inwards - view.y) < square(radius));
    if (!any_lane(lanes)) return;

    LightSample sample = {leave_towards(surface, to_light, alpha_seed_for(path, DIMENSION_SHADOW_ALPHA)),
                          emission.strength, .distance = emission.distant ? FAR_AWAY : length,
                          .most_walls = bounces_left(scene, path)};
    const Landing landing = land_emission(scene, &emission, sample.ray, sample.distance);
    const Float facing = emission.shape == NO_SHAPE ? (Float)1.0f : -dot3(to_light, emission.normal);
    const Float area = PI * square(radius), limit = 0.9999f * sample.distance;
    const Float weight = 1.0f - camera_weight(area * emission.probability, landing.photon_pdf, next.camera_pdf);
    start_in_volumes(vertex, &sample);
    lanes &= emits_to_side(scene, emission.shape, facing > 0.0f) &
             (trace_sample(scene, &sample, limit, lanes).distance >= limit);
    const Vec3 light = scale(arriving_radiance(scene, vertex, &sample, lanes),
                             weight * landing.falloff * magnitude(facing * arrival.z) / (square(length) * area));
    LightSource source = source_in_texel(emission.texel);
    if (sorts_light(scene))
        source.group = emission.kind == LIGHT_MAP
                           ? source.group
                           : source_of_light(scene, emission.kind, emission.shape, emission.index).group;
    const Vec3 passed = multiply(next.onwards.weight, depth_correction(scene, path, vertex, magnitude(onwards.z)));
    add_light(scene, path, lanes, source, carried(path, multiply(light, passed)));
}

/// After `note_merge_ends`, whose rate it replaces.
INLINE void merge_after_walk(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex) {
    Mask lanes = has_walked(scene, path) & (bsdf_is_smooth(&vertex->bsdf) | bsdf_is_clear(&vertex->bsdf));
    if (any_lane(lanes)) lanes &= !may_be_clear_wall(scene, vertex->hit);
    if (!any_lane(lanes)) return;
    const Float radius = blur_radius(scene, path, vertex->surface.position);
    path->merge_rate = lanes ? PI * square(radius) : path->merge_rate;
    // A shadow ray through panes has taken the map's light already.
    if (crosses_panes(scene))
        path->merges_map &= !(lanes & (path->crossings >= 0) & may_be_pane(scene, vertex->hit.shape));
    add_blurred_light(scene, map, path, vertex, radius, lanes);
}
