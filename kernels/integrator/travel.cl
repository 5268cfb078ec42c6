// How a path gets from one surface to the next. Paths from the camera and from the lights all take these three steps,
// `next_hit`, `arrive` and `depart`, so volumes treat them alike.
#pragma once
#include "integrator/path_state.cl"

/// For one ray. It only bounds the time that a hopeless scene can take.
#define MOST_PASSED_SURFACES 256

INLINE Surface surface_at(const Scene* scene, Ray ray, Hit hit, Mask lanes) {
    Material unused;
    return shading_point(scene, ray, hit, lanes, &unused);
}

/// The first surface that is not outranked. Those before it only change the stack.
INLINE Hit nearest_true_hit(const Scene* scene, Ray ray, VolumeStack* stack, Mask lanes) {
    Hit result = no_hit();
    for (int passed = 0;; ++passed) {
        const Hit hit = nearest_hit(scene, ray, lanes);
        const Float before = passed == 0 ? (Float)0.0f : result.distance;
        result = choose_hit(lanes, hit, result);
        result.distance += lanes ? before : 0.0f;
        const Int rank = lanes ? rank_of(scene, hit.shape) : 0, holder = holder_of(*stack);
        lanes = (rank != 0) & (rank < holder);
        if (passed == MOST_PASSED_SURFACES || !any_lane(lanes)) return result;

        const Surface surface = surface_at(scene, ray, hit, lanes);
        const VolumeStack beyond = sides_of(scene, *stack, rank, surface.from_outside).far;
        lanes &= holder_of(beyond) == holder;  // or else it is another part of the holder's own surface
        *stack = choose_stack(lanes, beyond, *stack);
        ray = leave_surface(&surface, ray.direction, ALL_LANES, ray.alpha_seed);
    }
}

/// The other lanes keep their medium.
INLINE Hit next_hit(const Scene* scene, Path* path, Mask lanes) {
    path->ray.alpha_seed = alpha_seed_for(path, DIMENSION_ALPHA);
    return HAS_NESTING ? nearest_true_hit(scene, path->ray, &path->medium.stack, lanes)
                       : nearest_hit(scene, path->ray, lanes);
}

INLINE void split_by_wavelength(const Scene* scene, Path* path, Hit hit, Mask lanes) {
    lanes &= (path->medium.wavelength == 0.0f) & disperses(path->medium.stack, lanes ? rank_of(scene, hit.shape) : 0);
    if (!any_lane(lanes)) return;
    Vec3 light = path->throughput;
    // The dimensions below 0 are free, so scenes without dispersion keep their numbers.
    const Float wavelength = draw_wavelength(&light, stratified_pair(path->sampler, -1 - path->bounces).x);
    path->medium.wavelength = lanes ? wavelength : path->medium.wavelength;
    path->throughput = choose(lanes, light, path->throughput);
}

/// As `begin_vertex`, and takes from the path what the way there absorbed.
INLINE Material arrive(const Scene* scene, Path* path, Hit hit, Mask lanes, Mask scattering, Vertex* vertex) {
    if (HAS_DISPERSION) split_by_wavelength(scene, path, hit, scattering);
    const Material material = begin_vertex(scene, path->ray, &path->medium, hit, lanes, scattering, vertex);
    if (HAS_ATTENUATION) {
        // A ray that meets a volume from inside was in it, whether it knew or not. But the camera is in air.
        const Int rank = path->bounces == 0 ? path->medium.stack.ranks[0] : vertex->boundary.sides.near.ranks[0];
        path->throughput = multiply(path->throughput, transmittance(scene, lanes ? rank : 0, path->medium.start,
                                                                    vertex->boundary.end, hit.distance));
    }
    return material;
}

/// Takes the path to the side that `light` points to. A path from the camera scatters so with `camera_pdf`.
INLINE void depart(Path* path, const Vertex* vertex, Vec3 light, Float camera_pdf) {
    path->sees_backdrop = looks_through(path, vertex, light, camera_pdf);
    if (!HAS_VOLUMES) return;
    // Photons meet the camera's paths at a wide scattering, each with a wavelength of its own. So every path takes a
    // new one after that, and both ways of finding the light have the same mean.
    const Float wavelength = camera_pdf < WIDE_DENSITY ? 0.0f : path->medium.wavelength;
    path->medium = (Medium){stack_beyond(&vertex->boundary, light.z < 0.0f), wavelength, vertex->boundary.end};
}

INLINE VolumeStack stack_of_shadow_ray(const Vertex* vertex, Ray ray) {
    return stack_beyond(&vertex->boundary, dot3(ray.direction, vertex->surface.normal) < 0.0f);
}

/// An outranked surface casts no shadow.
INLINE void pass_outranked(const Vertex* vertex, Ray* shadow_ray) {
    if (HAS_NESTING) shadow_ray->holder = holder_of(stack_of_shadow_ray(vertex, *shadow_ray));
}

/// What is left of the light of a sample that was seen.
INLINE Vec3 arriving_radiance(const Scene* scene, const Vertex* vertex, const LightSample* sample, Mask lanes) {
    if (!HAS_ATTENUATION) return sample->radiance;
    const Int rank = lanes & (sample->distance < FAR_AWAY) ? stack_of_shadow_ray(vertex, sample->ray).ranks[0] : 0;
    return multiply(sample->radiance, transmittance(scene, rank, vertex->boundary.end, (RayEnd){0}, sample->distance));
}

/// The volumes around the origin of an area light's ray: those that the way to the camera leaves without having entered
/// them.
INLINE VolumeStack stack_around(const Scene* scene, Ray ray, Mask lanes) {
    const Int light = ray.from_shape;
    const Vec3 to_camera = subtract(broadcast(scene->settings->camera.position), ray.origin);
    Float way_left = sqrt(dot3(to_camera, to_camera));
    ray.direction = cone_axis(to_camera);
    VolumeStack around = {0}, entered = {0};
    for (int passed = 0; passed < MOST_PASSED_SURFACES && any_lane(lanes); ++passed) {
        const Hit hit = nearest_hit(scene, ray, lanes);
        way_left -= hit.distance;
        lanes &= (hit.shape != NO_SHAPE) & (way_left > 0.0f);
        const Surface surface = surface_at(scene, ray, hit, lanes);
        const Int rank = lanes & (hit.shape != light) ? rank_of(scene, hit.shape) : 0;
        const Mask was_around = !surface.from_outside & (entry_for(scene, entered, rank, lanes) == 0);
        around = stack_with(around, was_around ? rank : 0);
        entered = sides_of(scene, entered, rank, surface.from_outside).far;
        ray = leave_surface(&surface, ray.direction, ALL_LANES, ray.alpha_seed);
    }
    return around;
}
