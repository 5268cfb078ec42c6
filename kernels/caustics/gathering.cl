// The walker that gathers photons: at each rough surface of a path from the camera, up to its first wide scattering.
#pragma once
#include "caustics/photon_map.cl"
#include "integrator/step.cl"

struct Walker {
    PhotonMap photons;
    Vec4 landing;  ///< the first of those surfaces; w is 0 until there is one
};

INLINE Mask on_hit(const Scene* scene, MapTexels map, Walker* walker, Path* path, Hit hit, Mask lanes) {
    return lanes & (hit.shape != NO_SHAPE);
}

INLINE BsdfSample on_vertex(const Scene* scene, MapTexels map, Walker* walker, Path* path, const Vertex* vertex,
                            Mask lanes) {
    const Mask rough = bsdf_is_rough(&vertex->bsdf), first = rough & (walker->landing.w == 0.0f);
    const Vec3 place = choose(first, vertex->surface.position, xyz(walker->landing));
    walker->landing = (Vec4){place.x, place.y, place.z, first ? (Float)1.0f : walker->landing.w};
    if (any_lane(rough)) {
        const Int bounces_left = scene->settings->max_bounces - 1 - path->bounces;
        add_light(path, rough, SOURCE_CAUSTICS,
                  carried(path, gather_photons(scene, walker->photons, path, vertex, bounces_left, rough)));
    }
    const BsdfSample sample = sample_vertex(path, vertex, lobe_choice(path));
    path->is_spread = spreads(path, vertex, &sample);
    return sample;
}

INLINE Mask goes_on(Walker* walker, Path* path, Mask lanes) { return lanes & !path->is_spread; }
