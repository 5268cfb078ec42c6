// A clear coat. It passes on exactly the light that it does not reflect towards the view.
#pragma once
#include "material/lobes/coat_normal.cl"
#include "material/reflection.cl"

#define COAT_REFLECTANCE 0.04f

typedef struct {
    Float strength, albedo, alpha;
    CoatAxes axes;
} Coat;

INLINE Coat coat_begin(const Material* material, Layers* layers) {
    const CoatAxes axes = coat_axes_of(material, layers->from_outside);
    const Float cosine = swap_normals(axes, layers->view).z;
    Float amount = material_number(material, PARAMETER_CLEARCOAT) * layers->left;
    if (USES(material, COAT_NORMAL)) amount = cosine > 0.0f ? amount : 0.0f;
    const Float roughness = material_number(material, PARAMETER_CLEARCOAT_ROUGHNESS);
    const ReflectionEnergy energy = reflection_energy(layers->tables, cosine, roughness);
    const Float albedo = amount * compensated_albedo(energy, COAT_REFLECTANCE);
    layers->left -= albedo;
    return (Coat){amount * (1.0f + COAT_REFLECTANCE * energy.missing), albedo, ggx_alpha(roughness), axes};
}

INLINE LobeTraits coat_traits(Coat lobe) { return (LobeTraits){LOBE_HIGHLIGHT, grey(lobe.albedo), lobe.alpha}; }

INLINE BsdfEval coat_evaluate(Coat lobe, Vec3 view, Vec3 light) {
    const Vec3 own_light = swap_normals(lobe.axes, light);
    const Reflection reflection = ggx_reflection(lobe.alpha, view_of_coat(lobe.axes, view), own_light);
    const Float value = lobe.strength * lerp(COAT_REFLECTANCE, 1.0f, reflection.schlick) * reflection.value;
    return only_where((light.z > 0.0f) & (own_light.z > 0.0f), (BsdfEval){grey(value), reflection.pdf});
}

INLINE LobeSample coat_sample(Coat lobe, Vec3 view, LobeRandom random) {
    if (!coat_may_lean(lobe.axes)) return reflect_at(view, random.facet);
    const Vec3 own_view = view_of_coat(lobe.axes, view);
    const LobeSample own = reflect_at(own_view, ggx_sample_facet(lobe.alpha, own_view, random.point));
    const Vec3 light = swap_normals(lobe.axes, own.light);
    return (LobeSample){light, own.found & (light.z > 0.0f)};
}
