// The facets of pbr's base, which anisotropy draws out along a grain. Without it they are plain GGX.
#pragma once
#include "material/reflection.cl"
#include "material/stretched_ggx.cl"

typedef struct {
    Vec2 alpha;  ///< along the grain and across it
    Vec2 grain;
    int may_stretch;  ///< or else there is no grain
} Facets;

INLINE Float anisotropy_of(const Material* material) {
    return USES(material, ANISOTROPY) ? material_number(material, PARAMETER_ANISOTROPY) : (Float)0.0f;
}

INLINE Facets facets_of(const Material* material) {
    return (Facets){stretched_alpha(material_number(material, PARAMETER_ROUGHNESS), anisotropy_of(material)),
                    material->grain, USES(material, ANISOTROPY)};
}

/// To axes whose x is the grain, and back again: a mirroring is its own inverse.
INLINE Vec3 swap_axes(Vec2 grain, Vec3 w) {
    return vec3(w.x * grain.x + w.y * grain.y, w.x * grain.y - w.y * grain.x, w.z);
}

INLINE ReflectionEnergy facets_energy(const Material* material, const Layers* layers) {
    const Float roughness = material_number(material, PARAMETER_ROUGHNESS), anisotropy = anisotropy_of(material);
    const ReflectionEnergy plain = reflection_energy(layers->tables, layers->view.z, roughness);
    const Mask has_grain = anisotropy > 0.0f;
    if (!USES(material, ANISOTROPY) || !any_lane(has_grain)) return plain;
    const ReflectionEnergy own =
        stretched_energy(layers->tables, swap_axes(material->grain, layers->view), roughness, anisotropy);
    return (ReflectionEnergy){has_grain ? own.total : plain.total, has_grain ? own.grazing : plain.grazing,
                              has_grain ? own.missing : plain.missing};
}

INLINE Reflection facets_reflection(Facets facets, Vec3 view, Vec3 light) {
    if (!HAS_ANISOTROPY || !facets.may_stretch) return ggx_reflection(facets.alpha.y, view, light);
    view = swap_axes(facets.grain, view);
    light = swap_axes(facets.grain, light);
    const Vec3 facet = normalized(add(view, light));
    const Float pdf = stretched_reflection_pdf(facets.alpha, view, facet);
    return (Reflection){pdf, pdf * stretched_unshadowed(facets.alpha, view, light), schlick_weight(dot3(view, facet))};
}

INLINE LobeSample facets_sample(Facets facets, Vec3 view, LobeRandom random) {
    if (!HAS_ANISOTROPY || !facets.may_stretch) return reflect_at(view, random.facet);
    const Vec3 facet = stretched_sample_facet(facets.alpha, swap_axes(facets.grain, view), random.point);
    return reflect_at(view, swap_axes(facets.grain, facet));
}
