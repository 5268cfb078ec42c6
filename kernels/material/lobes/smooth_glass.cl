// Radiance is not scaled by eta^2 on crossing: over a closed object that cancels.
#pragma once
#include "material/fresnel.cl"
#include "material/lobe.cl"

typedef struct {
    Vec3 color;  ///< tints what crosses the surface
    Float eta;
} SmoothGlass;

INLINE SmoothGlass smooth_glass_begin(const Material* material, Layers* layers) {
    const Float ior = material_number(material, PARAMETER_IOR);
    return (SmoothGlass){material_color(material, PARAMETER_COLOR), layers->from_outside ? ior : 1.0f / ior};
}

INLINE LobeTraits smooth_glass_traits(SmoothGlass lobe) {
    return (LobeTraits){LOBE_SMOOTH | LOBE_TRANSMITS, lobe.color};
}

INLINE BsdfEval smooth_glass_evaluate(SmoothGlass lobe, Vec3 view, Vec3 light) { return zero_eval(); }

/// Reflects or refracts at `normal`, as often as Fresnel's equations say.
INLINE LobeSample glass_sample(SmoothGlass glass, Vec3 view, Vec3 normal, Float choice) {
    const Mask reflected = choice < dielectric_reflectance(dot3(view, normal), glass.eta);
    const Vec3 light = choose(reflected, reflect(view, normal), refract(view, normal, glass.eta));
    return (LobeSample){light, reflected == (light.z > 0.0f), choose(reflected, grey(1.0f), glass.color),
                        reflected ? 1.0f : glass.eta};
}

INLINE LobeSample smooth_glass_sample(SmoothGlass lobe, Vec3 view, LobeRandom random) {
    return glass_sample(lobe, view, vec3(0.0f, 0.0f, 1.0f), random.choice);
}
