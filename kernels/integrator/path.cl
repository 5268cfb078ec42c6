// The steps of a path tracer. entry/path.cl runs them in a loop that keeps the lanes busy.
#pragma once
#include "camera/camera.cl"
#include "camera/filter.cl"
#include "integrator/scene.cl"
#include "light/environment.cl"
#include "sampling/mis.cl"
#include "sampling/sobol.cl"

typedef struct {
    Sampler sampler;
    Ray ray;
    Vec3 throughput;
    Vec3 radiance;
    Float density;  ///< with which the ray's direction was sampled
    Int bounces;
} Path;

/// What each pair of random numbers is for. The camera's come first, then one set for each bounce.
enum { DIMENSION_FILTER, CAMERA_DIMENSIONS };
enum {
    DIMENSION_LIGHT_AND_LOBE,
    DIMENSION_DIRECTION,
    DIMENSION_JITTER,
    DIMENSION_ROULETTE,
    DIMENSION_DICE,
    DIMENSION_SHADOW_DICE,
    BOUNCE_DIMENSIONS
};

/// Earlier bounces carry too much of the picture to be gambled with.
#define BOUNCES_BEFORE_ROULETTE 2

INLINE Int bounce_dimension(const Path* path, int purpose) {
    return path->bounces * BOUNCE_DIMENSIONS + (CAMERA_DIMENSIONS + purpose);
}

INLINE UInt roll_dice(const Path* path, int purpose) {
    return HAS_CUTOUTS ? random_bits(path->sampler, bounce_dimension(path, purpose)) | 1u : (UInt)0;
}

INLINE void add_light(Path* path, Mask lanes, Vec3 light) {
    path->radiance = choose(lanes, add(path->radiance, multiply(path->throughput, light)), path->radiance);
}

/// Gives `lanes` a new path from the camera, through the pixel whose centre is `center`.
INLINE void start_path(const Scene* scene, Path* path, Mask lanes, Sampler sampler, Vec2 center) {
    const Vec2 u = stratified_pair(sampler, DIMENSION_FILTER);
    const Vec2 film = vec2(center.x + filter_offset(scene->filter, u.x), center.y + filter_offset(scene->filter, u.y));
    const Ray ray = camera_ray(&scene->settings->camera, film);
    path->sampler = sampler;
    path->ray.origin = choose(lanes, ray.origin, path->ray.origin);
    path->ray.direction = choose(lanes, ray.direction, path->ray.direction);
    path->ray.from_shape = lanes ? ray.from_shape : path->ray.from_shape;
    path->throughput = choose(lanes, grey(1.0f), path->throughput);
    path->radiance = choose(lanes, grey(0.0f), path->radiance);
    path->density = lanes ? (Float)INFINITY : path->density;
    path->bounces = lanes ? 0 : path->bounces;
}

/// Whether a ray that hit nothing now would leave its sample transparent.
INLINE Mask map_is_hidden(const Scene* scene, const Path* path) {
    return scene->settings->environment.visible ? NO_LANES : path->bounces == 0;
}

/// Traces the rays of `lanes`, and adds the map's light to those that hit nothing. Most bounced rays do, so with
/// `likely_to_escape` the texels are sent for first and arrive while the rays are traced.
INLINE Hit trace(const Scene* scene, MapTexels map, Path* path, Mask lanes, bool likely_to_escape) {
    constant Environment* environment = &scene->settings->environment;
    const bool look_early = LANES > 1 && likely_to_escape;
    MapLookup lookup;
    if (look_early) lookup = environment_lookup(environment, map, path->ray.direction);
    path->ray.dice = roll_dice(path, DIMENSION_DICE);
    const Hit hit = nearest_hit(&scene->shapes, path->ray, lanes);
    const Mask lit = lanes & (hit.shape == NO_SHAPE) & !map_is_hidden(scene, path);
    if (any_lane(lit)) {
        if (!look_early) lookup = environment_lookup(environment, map, path->ray.direction);
        const MapLight light = environment_light(environment, map, lookup);
        add_light(path, lit, scale(light.radiance, material_share(path->density, light.importance)));
    }
    return hit;
}

/// Next-event estimation: asks the map for a bright direction, and looks whether the surface sees it.
INLINE void add_map_light(const Scene* scene, MapTexels map, Path* path, const Surface* surface, const Bsdf* bsdf,
                          Frame frame, Float u) {
    constant Environment* environment = &scene->settings->environment;
    if (environment->importance_scale == 0.0f || !any_lane(bsdf_is_rough(bsdf))) return;
    const UInt jitter = random_bits(path->sampler, bounce_dimension(path, DIMENSION_JITTER));
    const MapSample sample = environment_sample(environment, map, scene->map_slots, u, jitter);
    const Vec3 towards = to_frame(frame, sample.direction);
    const Response response = bsdf_evaluate(bsdf, towards);
    Mask lit = response.density > 0.0f;
    if (!any_lane(lit)) return;
    const Ray shadow_ray =
        leave_surface(surface, sample.direction, towards.z < 0.0f, roll_dice(path, DIMENSION_SHADOW_DICE));
    lit &= !is_blocked(&scene->shapes, shadow_ray, lit);
    if (!any_lane(lit)) return;
    const MapLight light = environment_light(environment, map, sample.lookup);
    const Float share = 1.0f - material_share(response.density, light.importance);
    add_light(path, lit, multiply(response.value, scale(light.radiance, share * sample.solid_angle)));
}

/// Russian roulette: ends dim paths at random and brightens the survivors to make up for them.
INLINE Mask survive(Path* path) {
    const Float brightness = largest(path->throughput);
    const Mask at_risk = (path->bounces >= BOUNCES_BEFORE_ROULETTE) & (brightness < 1.0f);
    if (!any_lane(at_risk)) return brightness > 0.0f;
    const Float odds = at_risk ? sqrt(brightness) : 1.0f;
    path->throughput = scale(path->throughput, 1.0f / odds);
    return (brightness > 0.0f) &
           (unit_float(random_bits(path->sampler, bounce_dimension(path, DIMENSION_ROULETTE))) < odds);
}

/// Gathers the light at the hits of `lanes` and turns their rays. Returns the lanes whose paths go on. The other
/// lanes keep their radiance and nothing else.
INLINE Mask scatter(const Scene* scene, MapTexels map, Path* path, Hit hit, Mask lanes) {
    const Int material = material_of(scene, hit);
    const Surface surface = surface_at(&scene->shapes, path->ray, hit, lanes);
#if HAS_EMISSION
    add_light(path, lanes,
              multiply(xyz(material_row(scene->materials, material, MATERIAL_EMISSION_ROW)), surface.tints.emission));
#endif
    lanes &= path->bounces < scene->settings->max_bounces;

    const Frame frame = frame_around(surface.normal);
    Vec3 view = to_frame(frame, negate(path->ray.direction));
    view.z = greater(view.z, 1e-7f);  // a ray that only grazes the surface would divide by zero
    const Bsdf bsdf =
        bsdf_at(scene->materials, scene->energy, material, surface.tints, view, surface.from_outside, lanes);

    const Vec2 choices = stratified_pair(path->sampler, bounce_dimension(path, DIMENSION_LIGHT_AND_LOBE));
    add_map_light(scene, map, path, &surface, &bsdf, frame, choices.x);

    const Vec2 u = stratified_pair(path->sampler, bounce_dimension(path, DIMENSION_DIRECTION));
    const Scattering scattering = bsdf_sample(&bsdf, u, choices.y);
    path->ray = leave_surface(&surface, from_frame(frame, scattering.light), scattering.light.z < 0.0f, 0);
    path->throughput = multiply(path->throughput, scattering.weight);
    path->density = scattering.density;
    lanes &= survive(path);
    path->bounces += 1;
    return lanes;
}
