// KHR_materials_specular: the strength of the dielectric's reflection, and its colour head on.
#pragma once
#include "material/fresnel.cl"
#include "material/parameters.cl"

INLINE Float specular_strength(const Material* material) {
    return USES(material, SPECULAR) ? material_number(material, PARAMETER_SPECULAR) : (Float)1.0f;
}

/// The dielectric's f0, before its strength.
INLINE Vec3 tinted_reflectance(const Material* material) {
    const Float f0 = head_on_reflectance(material_number(material, PARAMETER_IOR));
    if (!USES(material, SPECULAR)) return grey(f0);
    const Vec3 tinted = scale(material_color(material, PARAMETER_SPECULAR_COLOR), f0);
    return vec3(lesser(tinted.x, 1.0f), lesser(tinted.y, 1.0f), lesser(tinted.z, 1.0f));
}
