// The one step that every path takes, from the camera or from a light:
//
//   travel ─► on_hit ─► meet ─► on_vertex ─► depart ─► goes_on
//
// A walker says what its paths are for, by defining `struct Walker` and the three functions below. A program has one:
//
//   integrator/path.cl            lights the picture
//   integrator/first_surface.cl   finds what the layers and the denoiser's guides show
//   caustics/photon_path.cl       leaves photons
//   caustics/gathering.cl         gathers them
//   caustics/glint_path.cl        looks for the sun in smooth surfaces
#pragma once
#include "integrator/backdrop.cl"
#include "integrator/media.cl"

typedef struct Walker Walker;

/// The rays of `lanes` have ended, on a surface or in the map. Returns the lanes that are to meet their surface.
INLINE Mask on_hit(const Scene* scene, MapTexels map, Walker* walker, Path* path, Hit hit, Mask lanes);

/// Does the walker's work at a surface, and returns the way on.
INLINE BsdfSample on_vertex(const Scene* scene, MapTexels map, Walker* walker, Path* path, const Vertex* vertex,
                            Mask lanes);

/// Which of `lanes` are worth following, now that they have departed.
INLINE Mask goes_on(Walker* walker, Path* path, Mask lanes);

/// The way on that most walkers take.
INLINE BsdfSample sample_vertex(const Path* path, const Vertex* vertex, Float choice) {
    return bsdf_sample(&vertex->bsdf, pair_for(path, DIMENSION_DIRECTION), choice);
}

/// The first half of a step. Returns the lanes that have a `hit` for the second. The other lanes keep their medium.
INLINE Mask travel(const Scene* scene, MapTexels map, Walker* walker, Path* path, Hit* hit, Mask lanes) {
    path->ray.alpha_seed = alpha_seed_for(path, DIMENSION_ALPHA);
    *hit = HAS_NESTING ? nearest_true_hit(scene, path->ray, &path->medium.stack, lanes)
                       : nearest_hit(scene, path->ray, lanes);
    return on_hit(scene, map, walker, path, *hit, lanes);
}

/// Finds the surface and its material, and takes from the path what the way there absorbed.
INLINE Vertex meet(const Scene* scene, Path* path, Hit hit, Mask lanes, int max_bounces, Material* material) {
    const Mask scatters = lanes & (path->bounces < max_bounces) & (HAS_CATCHER ? !is_catcher(scene, hit) : ALL_LANES);
    if (HAS_DISPERSION) split_by_wavelength(scene, path, hit, scatters);
    const Vertex vertex = vertex_at(scene, path->ray, &path->medium, hit, lanes, scatters, material);
    if (HAS_ATTENUATION) absorb_on_the_way(scene, path, &vertex, lanes);
    return vertex;
}

INLINE void depart(Path* path, const Vertex* vertex, const BsdfSample* sample) {
    path->ray = scattered_ray(vertex, sample->light);
    path->throughput = multiply(path->throughput, sample->weight);
    path->pdf = sample->pdf;
    path->sees_backdrop = looks_through(path, vertex, sample);
    path->first_scattering = is_first_ray(path) ? sample->flags : path->first_scattering;
    if (HAS_VOLUMES) enter_next_medium(path, vertex, sample);
}

/// The second half of a step. Returns the lanes that go on. The others keep their radiance and alpha, and nothing else.
INLINE Mask scatter(const Scene* scene, MapTexels map, Walker* walker, Path* path, Hit hit, Mask lanes,
                    int max_bounces) {
    Material material;
    const Vertex vertex = meet(scene, path, hit, lanes, max_bounces, &material);
    const BsdfSample sample = on_vertex(scene, map, walker, path, &vertex, lanes);
    depart(path, &vertex, &sample);
    lanes = goes_on(walker, path, vertex.scatters & (largest(path->throughput) > 0.0f));
    path->bounces += 1;
    return lanes;
}

/// Follows the paths of `lanes` to their ends, all in step.
INLINE void walk(const Scene* scene, MapTexels map, Walker* walker, Path* path, Mask lanes, int max_bounces) {
    while (any_lane(lanes)) {
        Hit hit;
        lanes = travel(scene, map, walker, path, &hit, lanes);
        if (any_lane(lanes)) lanes = scatter(scene, map, walker, path, hit, lanes, max_bounces);
    }
}

/// Russian roulette: ends paths at random, and brightens the survivors to make up for them.
INLINE Mask survives(Path* path, Float probability) {
    path->throughput = scale(path->throughput, 1.0f / probability);
    return unit_float(bits_for(path, DIMENSION_ROULETTE)) < probability;
}
