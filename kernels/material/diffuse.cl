#pragma once
#include "material/scattering.cl"

INLINE Response diffuse_evaluate(Vec3 color, Vec3 light) {
    const Float density = greater(light.z, 0.0f) * (1.0f / PI);
    return (Response){scale(color, density), density};
}

INLINE Scattering diffuse_sample(Vec3 color, Polar u) {
    const Vec3 light = cosine_hemisphere(u);
    return (Scattering){light, color, diffuse_evaluate(color, light).density};
}
