// The walker that gathers photons: at each rough surface of a path from the camera, up to its first wide scattering.
#pragma once
#include "catcher/catcher.cl"
#include "caustics/photon_map.cl"
#include "integrator/step.cl"

typedef struct {
    PhotonMap photons;
    Vec4 landing;  ///< the first of those surfaces; w is 0 until there is one, and 2 in a cutaway
} GatherWalker;

REUSED void sort_in_proportion(const Scene* scene, Int first_row, Vec3 light, const FixedColor* groups, Mask is_tint) {
    add_to_light_sums(scene, first_row + GROUP_OF_OTHERS, light, is_tint);
    Vec3 whole = grey(1e-6f);
    for (int group = 0; group < scene->light_groups; ++group) whole = add(whole, from_fixed(groups[group]));
    const Vec3 per_part = vec3(light.x / whole.x, light.y / whole.y, light.z / whole.z);
    for (int group = 0; group < scene->light_groups; ++group)
        add_to_light_sums(scene, first_row + group, multiply(per_part, from_fixed(groups[group])), !is_tint);
}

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
        FixedColor groups[HAS_LIGHT_GROUPS ? MOST_LIGHT_GROUPS : 1];
        Vec3 share;
        const Vec3 light = gather_photons(scene, walker->photons, path, &receiver, rough, groups, &share);
        const Mask lit = caught & (largest(light) > 0.0f);
        if (any_lane(lit)) {
            const Shadow shadow = shadow_for(scene, map, path, vertex, lit);
            begin_at_catcher(scene, map, path, &shadow, lit);
        }
        const Vec3 added = add_unsorted_light(scene, path, rough, carried(path, light));
        if (sorts_light(scene)) sort_in_proportion(scene, path->sums_row, added, groups, tints_backdrop(scene, path));
        if (sorts_lobes(scene)) {
            path->diffuse_share = choose(is_first_ray(path), share, path->diffuse_share);
            sort_path_by_lobe(scene, path, carried(path, light), added, ALL_LANES, rough);
        }
    }
    const BsdfSample sample = sample_vertex(path, vertex, lobe_choice(path));
    note_first_lobe(scene, path, &vertex->bsdf, &sample, NO_LANES);
    path->is_spread = spreads(scene, path, vertex, &sample);
    return sample;
}

INLINE Mask gather_goes_on(const Scene* scene, GatherWalker* walker, Path* path, Mask lanes) {
    return lanes & !path->is_spread;
}

DEFINE_WALK(gather, GatherWalker, false)
