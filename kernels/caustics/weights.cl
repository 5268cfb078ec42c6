// A path from the camera that has scattered at x, then bounced and reached a bright light, can be found in two ways: by
// going on from x, or as a photon that landed near x. This file shares it out between them. x is the path's first wide
// scattering or, if it has none, its last glossy one.
//
// It is the power heuristic on the ratio of the two pdfs (Georgiev et al., "Light Transport Simulation with Vertex
// Connection and Merging", 2012). In projected solid angle a bounce is about as likely one way as the other, so only
// the two ends of the path remain: the photons' pdf at x and at the first surface that they meet, and the light's.
// Shares need only sum to 1, so all of these may be rough.
#pragma once
#include "math/gather.cl"
#include "scene/scene.cl"

/// By how densely its direction is sampled, a scattering is wide, glossy or smooth.
#define WIDE_DENSITY 4.0f
#define SMOOTH_DENSITY 1000.0f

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

/// The narrower a glossy lobe is, the more of a speck each photon is on it.
INLINE Float narrowing(Float pdf) { return lesser(WIDE_DENSITY / pdf, 1.0f); }

/// The end at x, but for its `narrowing`.
INLINE Float merge_area(const Scene* scene, Vec3 position) {
    return scene->settings->caustics.merge_factor * square(pixel_size_at(scene, position));
}

/// Photons for large shapes start this many of the view's radii away from it.
#define LARGE_SHAPES_REACH 256.0f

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
    const Vec3 offset = subtract(position, broadcast(caustics->view));
    const Vec3 to_light = normalized(add_scaled(broadcast(caustics->source), position, -caustics->source.w));
    const Float as_large = dot3(offset, offset) < square(0.9f * LARGE_SHAPES_REACH * caustics->view.w)
                               ? caustics->large_probability * density_for_large(caustics, position, to_light)
                               : 0.0f;
    return own < 0.0f ? as_large : own;
}

/// The camera's share. `rate` is the product of the two ends and the probability of this kind of light. The pdfs are
/// those of the direction to the light from the last surface, by the light and by the material.
INLINE Float camera_weight(Float rate, Float light_pdf, Float bsdf_pdf) {
    const Float ratio = rate / (1.0f / light_pdf + 1.0f / bsdf_pdf);
    return rate > 0.0f ? 1.0f / (1.0f + ratio * ratio) : 1.0f;
}

/// A photon carries its share for a wide scattering, which leaves `camera_weight`. This corrects it for a glossy one.
INLINE Float glossy_correction(Float camera_weight, Float pdf) {
    const Float narrowed = square(narrowing(pdf));
    return narrowed / (camera_weight + (1.0f - camera_weight) * narrowed);
}
