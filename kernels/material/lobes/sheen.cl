// The sheen of cloth. The layers below lose what its brightest channel reflects towards the view.
#pragma once
#include "material/charlie.cl"
#include "material/lobe.cl"

typedef struct {
    Vec3 color;
    Float albedo;  ///< of white fibres
    Float reach;
    Charlie fibres;
} Sheen;

INLINE Sheen sheen_begin(const Material* material, Layers* layers) {
    const Float roughness = clamped(material_number(material, PARAMETER_SHEEN_ROUGHNESS), LEAST_SHEEN_ROUGHNESS, 1.0f);
    const Float place = (roughness - LEAST_SHEEN_ROUGHNESS) * (1.0f / (1.0f - LEAST_SHEEN_ROUGHNESS));
    const Float albedo = sheen_albedo(layers->tables, layers->view.z, place);
    // The fit of the masking returns more than all light from smooth fibres at a grazing view.
    const Vec3 color = scale(material_color(material, PARAMETER_SHEEN_COLOR), layers->left / greater(albedo, 1.0f));
    layers->left = greater(layers->left - largest(color) * albedo, 0.0f);
    return (Sheen){color, albedo, charlie_reach(roughness), charlie_from(roughness, layers->view)};
}

INLINE LobeTraits sheen_traits(Sheen lobe) { return (LobeTraits){0, scale(lobe.color, lobe.albedo), (Float)1.0f}; }

/// Fibres scatter backwards, so the view's side is favoured. Opposite azimuths sum to 2.
INLINE Float backward_favor(Vec3 view, Vec3 light) { return 1.0f + 0.8f * (view.x * light.x + view.y * light.y); }

INLINE BsdfEval sheen_evaluate(Sheen lobe, Vec3 view, Vec3 light) {
    return only_where(light.z > 0.0f, (BsdfEval){scale(lobe.color, charlie_value(lobe.fibres, view, light)),
                                                 low_direction_pdf(lobe.reach, light.z) * backward_favor(view, light)});
}

INLINE LobeSample sheen_sample(Sheen lobe, Vec3 view, LobeRandom random) {
    const Vec3 light = low_direction(lobe.reach, random.point);
    const Mask stays = 2.0f * random.choice < backward_favor(view, light);
    return (LobeSample){choose(stays, light, vec3(-light.x, -light.y, light.z)), ALL_LANES};
}
