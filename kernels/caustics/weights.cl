// A path from the camera that has scattered at x, then bounced and reached a bright light, can be found in two ways: by
// going on from x, or as a photon that landed near x. This file gives each way its MIS weight. x is the path's first
// wide scattering or, if it has none, its last of medium width (material/width.cl).
//
// It is the power heuristic on the ratio of the two pdfs (Georgiev et al., "Light Transport Simulation with Vertex
// Connection and Merging", 2012). In projected solid angle a bounce is about as likely one way as the other, so only
// the two ends of the path remain: the photons' density at x and at the first surface that they meet, and the light's
// pdf. Weights need only sum to 1, so all of these may be rough.
#pragma once
#include "environment/dome.cl"
#include "integrator/backdrop.cl"
#include "light/map.cl"
#include "material/width.cl"

/// The size of a pixel at a point. It does not know of mirrors and lenses between, so that a photon can know it too.
INLINE Float pixel_size_at(const Scene* scene, Vec3 position) {
    constant Camera* camera = &scene->settings->camera;
    const float size = scene->settings->caustics.pixel_size;
    if (camera->projection == PROJECTION_ORTHOGRAPHIC) return size;
    const Vec3 offset = subtract(position, broadcast(camera->position));
    const Float distance = sqrt(dot3(offset, offset));
    if (camera->projection == PROJECTION_PANORAMA) return size * distance;
    return size * greater(dot3(offset, broadcast(camera->forward)), 0.5f * distance);
}

/// A cutaway is another scene, with photons of its own.
INLINE Float share_of_photons(const Scene* scene, Mask in_cutaway) {
    const float cutaway = USES(scene, SINGLE_SIDES) ? scene->settings->caustics.cutaway_probability : 0.0f;
    return in_cutaway ? (Float)cutaway : 1.0f - cutaway;
}

/// The end at x, but for its `relative_width`: the narrower a lobe is, the more of a speck each photon is on it.
INLINE Float merge_area(const Scene* scene, const Surface* surface) {
    return scene->settings->caustics.merge_factor * square(pixel_size_at(scene, surface->position)) *
           share_of_photons(scene, surface->in_cutaway);
}

/// Over the area across the light, for photons aimed at large shapes. Half are spread around the view, for a pane or a
/// floor, and half around its image, for a mirror.
INLINE Float density_for_large(constant Caustics* caustics, Vec3 position, Vec3 to_light) {
    const float radius = caustics->view.w;
    const Vec3 from_view = cross3(subtract(position, broadcast(caustics->view)), to_light);
    const Vec3 from_image = cross3(subtract(position, broadcast(caustics->image)), to_light);
    return (0.5f / PI) / square(radius + dot3(from_view, from_view) / radius) +
           (0.5f / PI) / square(radius + dot3(from_image, from_image) / radius);
}

/// The end at the first surface: how densely one photon falls there.
INLINE Float photon_density(const Scene* scene, Int shape, Vec3 position) {
    constant Caustics* caustics = &scene->settings->caustics;
    const Float own = bits_as_float(gather_int((global const int*)scene->photon_densities, max(shape, (Int)0)));
    if (caustics->large_probability == 0.0f) return own;
    const Vec3 to_light = normalized(add_scaled(broadcast(caustics->source), position, -caustics->source.w));
    return own < 0.0f ? caustics->large_probability * density_for_large(caustics, position, to_light) : own;
}

/// The camera's MIS weight. `rate` is the product of the two ends and the probability of this kind of light. The pdfs
/// are those of the direction to the light from the last surface, by the light and by the material.
INLINE Float camera_weight(Float rate, Float light_pdf, Float bsdf_pdf) {
    const Float ratio = rate / (1.0f / light_pdf + 1.0f / bsdf_pdf);
    return rate > 0.0f ? 1.0f / (1.0f + ratio * ratio) : 1.0f;
}

INLINE Float merge_rate_for(const Scene* scene, const Path* path, int kind) {
    if (kind != LIGHT_MAP || !(has_dome(scene) || uses_bodies(scene))) return path->merge_rate;
    return path->merges_map ? path->merge_rate : 0.0f;
}

/// The same, for the light that a path's last surface takes from a kind of light.
INLINE Float weight_against_photons(const Scene* scene, const Path* path, int kind, Float light_pdf, Float bsdf_pdf) {
    if (!USES(scene, CAUSTICS)) return 1.0f;
    return camera_weight(merge_rate_for(scene, path, kind) * scene->settings->caustics.probabilities[kind], light_pdf,
                         bsdf_pdf);
}

/// A factor on the rate of a path that ends by crossing panes, which it entered along `direction`. Where the map is
/// bright that way, shadow rays find the path too.
REUSED Float rate_through_panes(const Scene* scene, MapTexels map, Vec3 direction) {
    constant Environment* environment = &scene->settings->environment;
    const Float level = luminance(environment_radiance(environment, map, direction)) / environment->intensity;
    return 1.0f / (1.0f + 2.0f * PI * bright_pdf(scene, (MapLight){.excess = level - environment->importance_floor}));
}

/// A photon carries its weight for a wide scattering, which leaves the camera `of_camera`. This corrects it for one of
/// medium width.
INLINE Float narrow_correction(Float of_camera, Float pdf) {
    const Float narrowed = square(relative_width(pdf));
    return narrowed / (of_camera + (1.0f - of_camera) * narrowed);
}

/// The end at x for a path that goes on from `surface` with `pdf`, and not to the backdrop.
INLINE Float merge_area_after(const Scene* scene, const Path* path, const Surface* surface, Float pdf) {
    return path->is_spread ? path->merge_area : merge_area(scene, surface) * relative_width(pdf);
}

/// Notes the two ends for a path from the camera that scatters with `sample`.
INLINE void note_merge_ends(const Scene* scene, Path* path, const Vertex* vertex, const BsdfSample* sample) {
    const Surface* surface = &vertex->surface;
    const Mask has_gathered = path->merge_area > 0.0f;
    path->merge_rate =
        any_lane(has_gathered) ? path->merge_area * photon_density(scene, surface->shape, surface->position) : 0.0f;
    const Int width = scattering_width(sample->pdf);
    // Up to its first wide scattering a path sees the map on a dome, of which photons know nothing.
    path->merges_map = has_dome(scene) ? path->is_spread : ALL_LANES;
    const Float area =
        looks_through(scene, path, vertex, sample) ? 0.0f : merge_area_after(scene, path, surface, sample->pdf);
    path->merge_area = path->is_spread | (width == WIDTH_NARROW) ? path->merge_area : area;
    path->leaves_glints &= width == WIDTH_NARROW;
}
