// Henyey and Greenstein's phase function. It stands for the material at a point inside a medium.
#pragma once
#include "material/lobe.cl"
#include "math/frame.cl"

typedef struct {
    Float anisotropy;
} Phase;

/// Any closer to 1, it would pass for a smooth surface.
INLINE Phase phase_begin(const Material* material, Layers* layers) {
    return (Phase){clamped(material_constant(material, PARAMETER_SCATTER_ANISOTROPY), -0.98f, 0.98f)};
}

INLINE LobeTraits phase_traits(Phase lobe) { return (LobeTraits){LOBE_DIFFUSE | LOBE_TRANSMITS, grey(1.0f)}; }

INLINE BsdfEval phase_evaluate(Phase lobe, Vec3 view, Vec3 light) {
    const Float g = lobe.anisotropy, base = 1.0f + g * g + 2.0f * g * dot3(view, light);
    const Float pdf = (0.25f / PI) * (1.0f - g * g) / (base * sqrt(base));
    return (BsdfEval){grey(pdf), pdf};
}

INLINE LobeSample phase_sample(Phase lobe, Vec3 view, LobeRandom random) {
    // The usual inverse of its distribution, rearranged so as not to divide by g.
    const Float g = lobe.anisotropy, u = 2.0f * random.point.radial - 1.0f, d = 1.0f + g * u;
    const Float cosine = (u + g) / d + 0.5f * g * (1.0f - g * g) * (1.0f - u * u) / (d * d);
    const Float sine = safe_sqrt(1.0f - cosine * cosine);
    const Vec3 turned = vec3(sine * random.point.circle.x, sine * random.point.circle.y, cosine);
    return (LobeSample){normalized(from_frame(frame_around(negate(view)), turned)), ALL_LANES};
}
