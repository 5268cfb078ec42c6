// What volumes do to a path at each part of its step, and to a shadow ray.
#pragma once
#include "integrator/dimensions.cl"
#include "integrator/vertex.cl"
#include "material/width.cl"

/// For one ray. It only bounds the time that a hopeless scene can take.
#define MOST_PASSED_SURFACES 256

INLINE Surface surface_at(const Scene* scene, Ray ray, Hit hit, Mask lanes) {
    Material unused;
    return shading_point(scene, ray, hit, lanes, &unused);
}

/// The first surface that is not outranked. Those before it only change the stack.
REUSED Hit nearest_true_hit(const Scene* scene, Ray ray, Float reach, VolumeStack* stack, Mask lanes) {
    Hit result = no_hit();
    for (int passed = 0;; ++passed) {
        const Float before = passed == 0 ? (Float)0.0f : result.distance;
        const Hit hit = find_hit(scene, ray, reach - before, lanes, false);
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

INLINE void split_by_wavelength(const Scene* scene, Path* path, Hit hit, Mask lanes) {
    lanes &= (path->medium.wavelength == 0.0f) & disperses(path->medium.stack, lanes ? rank_of(scene, hit.shape) : 0);
    if (!any_lane(lanes)) return;
    Vec3 light = path->throughput;
    // The dimensions below 0 are free, so scenes without dispersion keep their numbers.
    const Float wavelength = draw_wavelength(&light, stratified_pair(path->sampler, -1 - path->bounces).x);
    path->medium.wavelength = lanes ? wavelength : path->medium.wavelength;
    path->throughput = choose(lanes, light, path->throughput);
}

/// A path that `walks` has had its chance to be stopped in a volume that scatters.
INLINE void absorb_on_the_way(const Scene* scene, Path* path, const Vertex* vertex, bool walks, Mask lanes) {
    // A ray that meets a volume from inside was in it, whether it knew or not. But the camera knows where it is.
    const Int rank =
        unless_it_has(is_first_ray(path) ? path->medium.stack.ranks[0] : vertex->boundary.sides.near.ranks[0],
                      walks ? RANK_SCATTERS : 0);
    path->throughput = carried(
        path, transmittance(scene, lanes ? rank : 0, path->medium.start, vertex->boundary.end, vertex->hit.distance));
}

INLINE void enter_next_medium(Path* path, const Vertex* vertex, const BsdfSample* sample) {
    // Photons meet the camera's paths at a wide scattering, each with a wavelength of its own. So every path takes a
    // new one after that, and both ways of finding the light have the same mean.
    const Float wavelength = scattering_width(sample->pdf) == WIDTH_WIDE ? 0.0f : path->medium.wavelength;
    const VolumeStack stack = stack_beyond(&vertex->boundary, (sample->flags & SCATTER_TRANSMIT) != 0);
    path->medium = (Medium){stack, wavelength, vertex->boundary.end};
}

INLINE VolumeStack stack_of_shadow_ray(const Vertex* vertex, Ray ray) {
    return stack_beyond(&vertex->boundary, dot3(ray.direction, vertex->surface.normal) < 0.0f);
}

/// Tells a shadow ray which volumes it starts in. An outranked surface casts no shadow.
INLINE void start_in_volumes(const Vertex* vertex, LightSample* sample) {
    if (USES(vertex->material, NESTING)) sample->ray.holder = holder_of(stack_of_shadow_ray(vertex, sample->ray));
    if (USES(vertex->material, SCATTERING)) sample->stack = stack_of_shadow_ray(vertex, sample->ray);
}

/// What is left of the light of a sample that was seen.
INLINE Vec3 arriving_radiance(const Scene* scene, const Vertex* vertex, const LightSample* sample, Mask lanes) {
    if (!USES(scene, ATTENUATION)) return sample->radiance;
    const Int rank = lanes & (sample->distance < FAR_AWAY) ? stack_of_shadow_ray(vertex, sample->ray).ranks[0] : 0;
    return multiply(sample->radiance, transmittance(scene, unless_it_has(rank, RANK_BARE), vertex->boundary.end,
                                                    (RayEnd){0}, sample->distance));
}

/// The volumes around the origin of a light's ray: those that the way to the camera leaves or ends in, without having
/// entered them.
REUSED VolumeStack stack_around(const Scene* scene, Ray ray, Mask lanes) {
    const Int light = ray.from_shape;
    const Vec3 to_camera = subtract(broadcast(scene->settings->camera.position), ray.origin);
    Float way_left = sqrt(dot3(to_camera, to_camera));
    ray.direction = cone_axis(to_camera);
    VolumeStack around = empty_stack(), entered = empty_stack();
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
    FOR_EACH_LEVEL(level) {
        const Int rank = stack_of_camera(scene).ranks[level];
        around = stack_with(around, stack_has(entered, rank) | stack_has(around, rank) ? 0 : rank);
    }
    return around;
}
