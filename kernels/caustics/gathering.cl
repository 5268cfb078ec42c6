// The walker that gathers photons: at each rough surface of a path from the camera, up to its first wide scattering.
#pragma once
#include "catcher/catcher.cl"
#include "caustics/photon_map.cl"
#include "integrator/step.cl"

typedef struct {
    PhotonMap photons;
    Vec4 landing;  ///< the first of those surfaces; w is 0 until there is one, and 2 in a cutaway
} GatherWalker;

INLINE Mask gather_on_hit(const Scene* scene, MapTexels map, GatherWalker* walker, Path* path, Hit hit, Mask lanes) {
    return lanes & (hit.shape != NO_SHAPE);
}

INLINE BsdfSample gather_on_vertex(const Scene* scene, MapTexels map, GatherWalker* walker, Path* path,
                                   const Vertex* vertex, Mask lanes) {
    // A catcher gathers as a white floor does.
    const Mask caught = (vertex->bsdf.kind == MATERIAL_CATCHER) & follows_glass(scene, path);
    Vertex receiver = *vertex;
    receiver.bsdf.kind = caught ? MATERIAL_DIFFUSE : receiver.bsdf.kind;
    receiver.bsdf.diffuse.color = choose(caught, grey(1.0f), receiver.bsdf.diffuse.color);

    const Mask rough = bsdf_is_rough(&receiver.bsdf), first = rough & (walker->landing.w == 0.0f);
    const Vec3 place = choose(first, vertex->surface.position, xyz(walker->landing));
    const Float kind = vertex->surface.in_cutaway ? (Float)2.0f : 1.0f;
    walker->landing = (Vec4){place.x, place.y, place.z, first ? kind : walker->landing.w};
    if (any_lane(rough)) {
        const Vec3 light = gather_photons(scene, walker->photons, path, &receiver, rough);
        const Mask lit = caught & (largest(light) > 0.0f);
        if (any_lane(lit)) {
            const Shadow shadow = shadow_for(scene, map, path, vertex, lit);
            begin_at_catcher(scene, map, path, &shadow, lit);
        }
        add_light(scene, path, rough, SOURCE_CAUSTICS, carried(path, light));
    }
    const BsdfSample sample = sample_vertex(path, vertex, lobe_choice(path));
    path->is_spread = spreads(path, vertex, &sample);
    return sample;
}

INLINE Mask gather_goes_on(GatherWalker* walker, Path* path, Mask lanes) { return lanes & !path->is_spread; }

DEFINE_WALK(gather, GatherWalker)
