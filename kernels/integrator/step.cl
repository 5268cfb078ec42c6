// The one step that every path takes, from the camera or from a light:
//
//   travel ─► on_hit ─► meet ─► on_vertex ─► depart ─► goes_on
//
// A walker says what its paths are for, with a struct and three functions, from which DEFINE_WALK makes its step:
//
//   Mask name_on_hit(scene, map, walker, path, hit, lanes)
//       The rays of `lanes` have ended, on a surface or in the map. Returns the lanes that are to meet their surface.
//   BsdfSample name_on_vertex(scene, map, walker, path, vertex, lanes)
//       Does the walker's work at a surface, and returns the way on.
//   Mask name_goes_on(scene, walker, path, lanes)
//       Which of `lanes` are worth following, now that they have departed.
//
//   integrator/path.cl            lights the picture
//   integrator/first_surface.cl   finds what the layers and the denoiser's guides show
//   caustics/photon_path.cl       leaves photons
//   caustics/gathering.cl         gathers them
//   caustics/glint_path.cl        looks for the sun in smooth surfaces
//
// Only the first `walks` inside bodies (volume/walk.cl). For the others a body takes all the light that it scatters.
#pragma once
#include "volume/walk.cl"

/// The way on that most walkers take.
INLINE BsdfSample sample_vertex(const Path* path, const Vertex* vertex, Float choice) {
    return bsdf_sample(&vertex->bsdf, pair_for(path, DIMENSION_DIRECTION), choice);
}

/// Russian roulette: ends paths at random, and brightens the survivors to make up for them.
INLINE Mask survives(Path* path, Float probability, Float chance) {
    path->throughput = scale(path->throughput, 1.0f / probability);
    return chance < probability;
}

/// A path that loses no light, as in a white room, must end too. Beyond a length that few reach, its chance to get
/// further falls with the square of its bounces. That is slow enough to leave no specks.
INLINE Mask outlasts(Path* path, Mask lanes) {
    const Mask is_long = path->bounces >= (path->is_spread ? (Int)32 : (Int)128);
    if (!any_lane(lanes & is_long)) return lanes;
    const Float bounces = to_float(path->bounces), probability = is_long ? square(bounces / (bounces + 1.0f)) : 1.0f;
    return lanes & survives(path, probability, unit_float(hash(bits_for(path, DIMENSION_ROULETTE))));
}

/// `name_travel` is the first half of a step, and returns the lanes that have a `hit` for the second. It may leave some
/// `paused` on their way, unless that is null. `name_scatter` returns the lanes that go on; the others keep their
/// radiance and alpha, and nothing else. `name_walk` follows the paths of `lanes` to their ends, all in step.
#define DEFINE_WALK(name, Walker, walks)                                                                             \
    INLINE Mask name##_travel(const Scene* scene, MapTexels map, Walker* walker, Path* path, Hit* hit, Mask lanes,   \
                              Mask* paused) {                                                                        \
        *hit =                                                                                                       \
            walks && uses_bodies(scene) ? wander(scene, path, lanes, paused) : travel(scene, path, FAR_AWAY, lanes); \
        return name##_on_hit(scene, map, walker, path, *hit, paused ? lanes & !*paused : lanes);                     \
    }                                                                                                                \
                                                                                                                     \
    INLINE Mask name##_scatter(const Scene* scene, MapTexels map, Walker* walker, Path* path, Hit hit, Mask lanes,   \
                               int max_bounces) {                                                                    \
        Material material;                                                                                           \
        Vertex vertex;                                                                                               \
        if (walks && uses_bodies(scene))                                                                             \
            meet_in_bodies(scene, path, hit, lanes, max_bounces, &material, &vertex);                                \
        else                                                                                                         \
            meet(scene, path, hit, lanes, max_bounces, false, &material, &vertex);                                   \
        const BsdfSample sample = name##_on_vertex(scene, map, walker, path, &vertex, lanes);                        \
        depart(scene, path, &vertex, &sample);                                                                       \
        const Mask has_stepped =                                                                                     \
            walks && uses_bodies(scene) ? depart_into_bodies(scene, path, &vertex, &sample) : NO_LANES;              \
        lanes = vertex.scatters & (largest(path->throughput) > 0.0f) & (walks ? ALL_LANES : !enters_body(&sample));  \
        lanes = outlasts(path, name##_goes_on(scene, walker, path, lanes));                                          \
        path->bounces += has_stepped ? (Int)0 : (Int)1;                                                              \
        return lanes;                                                                                                \
    }                                                                                                                \
                                                                                                                     \
    INLINE void name##_walk(const Scene* scene, MapTexels map, Walker* walker, Path* path, Mask lanes,               \
                            int max_bounces) {                                                                       \
        while (any_lane(lanes)) {                                                                                    \
            Hit hit;                                                                                                 \
            lanes = name##_travel(scene, map, walker, path, &hit, lanes, 0);                                         \
            if (any_lane(lanes)) lanes = name##_scatter(scene, map, walker, path, hit, lanes, max_bounces);          \
        }                                                                                                            \
    }
