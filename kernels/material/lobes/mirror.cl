#pragma once
#include "material/lobe.cl"

typedef struct {
    Vec3 color;
} Mirror;

INLINE Mirror mirror_begin(const Material* material, Layers* layers) {
    return (Mirror){material_color(material, PARAMETER_COLOR)};
}

INLINE LobeTraits mirror_traits(Mirror lobe) { return (LobeTraits){LOBE_SMOOTH, lobe.color}; }

INLINE BsdfEval mirror_evaluate(Mirror lobe, Vec3 view, Vec3 light) { return zero_eval(); }

INLINE LobeSample mirror_sample(Mirror lobe, Vec3 view, LobeRandom random) {
    return (LobeSample){vec3(-view.x, -view.y, view.z), ALL_LANES, lobe.color, (Float)1.0f};
}
