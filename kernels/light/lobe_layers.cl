// Sorts light by its first scattering, into the rows of the scene's `light_sums` that follow the light groups.
#pragma once
#include "light/groups.cl"
#include "material/bsdf.cl"

/// The part of a BSDF's value that its diffuse lobes give. A medium counts as one of those.
REUSED Vec3 diffuse_part(const Bsdf* bsdf, Vec3 light, Vec3 whole) {
    Vec3 layers = grey(0.0f);
#define ADD_IF_DIFFUSE(name, Lobe, feature)                                                     \
    if (HAS_LAYER(&bsdf->pbr, feature) && (name##_traits(bsdf->pbr.name).flags & LOBE_DIFFUSE)) \
        layers = add(layers, name##_evaluate(bsdf->pbr.name, bsdf->view, light).value);
    if (is_needed(HAS_PBR, bsdf->kind == MATERIAL_PBR)) {
        PBR_LOBES(ADD_IF_DIFFUSE)
    }
    return choose(bsdf->kind == MATERIAL_PBR, layers,
                  choose(single_lobes_with(bsdf, LOBE_DIFFUSE, LOBE_DIFFUSE), whole, grey(0.0f)));
}

REUSED Vec3 diffuse_share(const Bsdf* bsdf, Vec3 light) {
    const Vec3 whole = bsdf_evaluate(bsdf, light).value;
    return divided_or(diffuse_part(bsdf, light, whole), whole, grey(0.0f));
}

/// `diffuse` is the share of that kind, in the light that `has_scattered`.
REUSED void sort_by_lobe(const Scene* scene, Int first_row, Vec3 light, Mask has_scattered, Vec3 diffuse, Mask lanes) {
    const Int row = first_row + scene->light_groups;
    const Vec3 part = choose(has_scattered, multiply(light, diffuse), grey(0.0f));
    add_to_light_sums(scene, row + ROW_DIFFUSE, part, lanes);
    add_to_light_sums(scene, row + (has_scattered ? (Int)ROW_SPECULAR : (Int)ROW_EMISSION), subtract(light, part),
                      lanes);
}

INLINE void add_to_shadow(const Scene* scene, Int first_row, Float shade, Mask lanes) {
    add_to_light_sums(scene, first_row + scene->light_groups + ROW_SHADOW, grey(shade), lanes);
}
