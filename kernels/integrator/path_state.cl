#pragma once
#include "camera/camera.cl"
#include "camera/filter.cl"
#include "caustics/weights.cl"
#include "environment/dome.cl"
#include "integrator/vertex.cl"
#include "sampling/sobol.cl"

typedef struct {
    Sampler sampler;
    Ray ray;
    Vec3 throughput;
    Vec3 radiance;
    Float alpha;
    Float pdf;           ///< with which the ray's direction was sampled
    Vec4 facing_weight;  ///< with which the map was sampled where the ray left
    TexelAddress texel;  ///< that the ray reads if it escapes, unless it is sharp
    Int bounces;
    Mask is_spread;      ///< it has scattered widely
    Mask sees_backdrop;  ///< it has only looked through things, in a scene with a background
    Float merge_area;    ///< of caustics/weights.cl, at the x so far; 0 if there is none
    Float merge_rate;    ///< that times the photons' pdf at the last surface
    Mask leaves_glints;  ///< they are searched for apart in its cell, and it has scattered only smoothly
    Medium medium;
} Path;

/// What each pair of random numbers is for. The camera's come first, then one set for each bounce.
enum { DIMENSION_FILTER, DIMENSION_LENS, CAMERA_DIMENSIONS };
enum {
    DIMENSION_LIGHT_AND_LOBE,
    DIMENSION_DIRECTION,
    DIMENSION_JITTER,
    DIMENSION_BLUR,
    DIMENSION_ROULETTE,
    DIMENSION_ALPHA,
    DIMENSION_SHADOW_ALPHA,
    DIMENSION_LIGHT,
    DIMENSION_LIGHT_POINT,
    BOUNCE_DIMENSIONS
};

INLINE Int bounce_dimension(const Path* path, int purpose) {
    return path->bounces * BOUNCE_DIMENSIONS + (CAMERA_DIMENSIONS + purpose);
}

INLINE Vec2 pair_for(const Path* path, int purpose) {
    return stratified_pair(path->sampler, bounce_dimension(path, purpose));
}
INLINE UInt bits_for(const Path* path, int purpose) {
    return random_bits(path->sampler, bounce_dimension(path, purpose));
}

INLINE UInt alpha_seed_for(const Path* path, int purpose) {
    return HAS_CUTOUTS ? bits_for(path, purpose) | 1u : (UInt)0;
}

INLINE void add_light(Path* path, Mask lanes, Vec3 light) {
    path->radiance = choose(lanes, add(path->radiance, multiply(path->throughput, light)), path->radiance);
}

/// Gives `lanes` a new path from the camera, through the pixel whose centre is `center`. `u` places it there.
INLINE void start_path_at(const Scene* scene, Path* path, Mask lanes, Sampler sampler, Vec2 center, Vec2 u) {
    constant Camera* camera = &scene->settings->camera;
    Ray ray = camera_ray(
        camera, vec2(center.x + filter_offset(scene->filter, u.x), center.y + filter_offset(scene->filter, u.y)));
    if (HAS_LENS && camera->aperture > 0.0f) ray = through_lens(camera, ray, stratified_pair(sampler, DIMENSION_LENS));
    path->sampler = sampler;
    path->ray.origin = choose(lanes, ray.origin, path->ray.origin);
    path->ray.direction = choose(lanes, ray.direction, path->ray.direction);
    path->ray.from_shape = lanes ? ray.from_shape : path->ray.from_shape;
    path->throughput = choose(lanes, grey(1.0f), path->throughput);
    path->radiance = choose(lanes, grey(0.0f), path->radiance);
    path->alpha = lanes ? (Float)1.0f : path->alpha;
    path->pdf = lanes ? (Float)INFINITY : path->pdf;
    path->bounces = lanes ? 0 : path->bounces;
    path->is_spread &= !lanes;
    if (HAS_BACKDROP && scene->settings->backdrop.w != 0.0f) path->sees_backdrop |= lanes;
    path->merge_area = lanes ? 0.0f : path->merge_area;
    path->merge_rate = lanes ? 0.0f : path->merge_rate;
    if (HAS_VOLUMES) {
        // With `choose_stack` here, NVIDIA's compiler never ends on some scenes with volumes.
        FOR_EACH_LEVEL(level) path->medium.stack.ranks[level] = lanes ? 0 : path->medium.stack.ranks[level];
        path->medium.wavelength = lanes ? 0.0f : path->medium.wavelength;
    }
}

/// Anywhere in the pixel. Returns the `u` that it took.
INLINE Vec2 start_path(const Scene* scene, Path* path, Mask lanes, Sampler sampler, Vec2 center) {
    const Vec2 u = stratified_pair(sampler, DIMENSION_FILTER);
    start_path_at(scene, path, lanes, sampler, center, u);
    return u;
}

/// What photons leave to this path of the light that its last surface takes from a kind of light, which sends
/// `probability` of them.
INLINE Float left_by_photons(const Path* path, float probability, Float light_pdf, Float bsdf_pdf) {
    return HAS_CAUSTICS ? camera_weight(path->merge_rate * probability, light_pdf, bsdf_pdf) : 1.0f;
}

/// Whether a ray that hit nothing now would leave its sample transparent.
INLINE Mask map_is_hidden(const Scene* scene, const Path* path) {
    return scene->settings->environment.visible
               ? NO_LANES
               : (path->bounces == 0) | (HAS_BACKDROP ? path->sees_backdrop : NO_LANES);
}

/// Ends `lanes` in what is behind the picture, less a shadow. One alpha cannot tint that, so what the other channels
/// let through beyond the darkest becomes light.
INLINE void end_in_backdrop(const Scene* scene, Path* path, Mask lanes, Float shadow) {
    if (!HAS_BACKDROP) {
        path->alpha = lanes ? shadow : path->alpha;
        return;
    }
    const Float least = lesser(lesser(path->throughput.x, path->throughput.y), path->throughput.z);
    const Vec3 tint = multiply(subtract(path->throughput, grey(least)), broadcast(scene->settings->backdrop));
    path->alpha = lanes ? (1.0f - least) + least * shadow : path->alpha;
    path->radiance = choose(lanes, add_scaled(path->radiance, tint, 1.0f - shadow), path->radiance);
}

/// Whether a path that scatters towards `light` would still see the background.
INLINE Mask looks_through(const Path* path, const Vertex* vertex, Vec3 light, Float pdf) {
    if (!HAS_BACKDROP) return NO_LANES;
    const Bsdf* bsdf = &vertex->bsdf;
    // A diffuse lobe passes on the map's light and not a view. It is never as dense as this.
    const Mask may_be_diffuse = (bsdf->kind == MATERIAL_PBR) & (pdf < 0.35f);
    const Mask is_translucent = HAS_DIFFUSE_TRANSMISSION ? bsdf->pbr.diffuse_transmission_probability > 0.0f : NO_LANES;
    const Mask crosses = (light.z < 0.0f) & !(may_be_diffuse & is_translucent);
    const Mask stays_inside = ((bsdf->kind == MATERIAL_SMOOTH_GLASS) | bsdf_transmits(bsdf)) & !may_be_diffuse &
                              !vertex->surface.from_outside & (path->bounces > 0);
    return path->sees_backdrop & (crosses | stays_inside);
}

/// After such a scattering a path no longer shows an image, but only gathers light.
INLINE Mask is_wide(const Path* path, const Vertex* vertex, Vec3 light, Float pdf) {
    return (pdf < WIDE_DENSITY) & !looks_through(path, vertex, light, pdf);
}

/// Whether a glossy scattering may gather photons. They know nothing of a path's wavelength, nor of a map's ground.
INLINE Mask gathers_glossily(const Scene* scene, const Path* path, const Vertex* vertex, Vec3 light, Float pdf) {
    if (has_dome(scene)) return NO_LANES;
    return (pdf < SMOOTH_DENSITY) & !looks_through(path, vertex, light, pdf) &
           (HAS_DISPERSION ? path->medium.wavelength == 0.0f : ALL_LANES);
}

/// The clamp keeps the hue.
INLINE Vec3 clamped_sample(const Scene* scene, Vec3 light) {
    const float clamp = scene->settings->clamp;
    return clamp == 0.0f ? light : scale(light, clamp / greater(largest(light), clamp));
}
