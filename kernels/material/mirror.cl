#pragma once
#include "material/scattering.cl"

INLINE Scattering mirror_sample(Vec3 color, Vec3 view) {
    return (Scattering){vec3(-view.x, -view.y, view.z), color, (Float)INFINITY};
}
