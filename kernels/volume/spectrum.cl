// Dispersion. A path that meets it takes one wavelength, in nanometres, and the colour of that.
#pragma once
#include "math/vector.cl"

/// Each channel answers to a tent of wavelengths, about the dominant wavelength of its Rec. 709 primary. No colour is
/// then negative, and all wavelengths together are exactly white.
#define CHANNEL_CENTERS vec3(612.0f, 549.0f, 465.0f)
#define CHANNEL_REACH 60.0f

INLINE Float channel_response(Float center, Float wavelength) {
    return greater(CHANNEL_REACH - magnitude(wavelength - center), 0.0f);
}

/// Draws a wavelength among those that `light` has, and leaves in it what that one stands for.
INLINE Float draw_wavelength(Vec3* light, Float u) {
    const Vec3 centers = CHANNEL_CENTERS;
    const Vec3 probability = scale(*light, 1.0f / greater(light->x + light->y + light->z, 1e-30f));
    const Mask red = u < probability.x, blue = u >= 1.0f - probability.z;
    const Float within = clamped(red    ? u / probability.x
                                 : blue ? (u - (1.0f - probability.z)) / probability.z
                                        : (u - probability.x) / probability.y,
                                 1e-6f, 1.0f - 1e-6f);
    const Float offset = within < 0.5f ? 1.0f - sqrt(2.0f * within) : sqrt(2.0f - 2.0f * within) - 1.0f;
    const Float wavelength = (red ? centers.x : blue ? centers.z : centers.y) + CHANNEL_REACH * offset;
    const Vec3 response = vec3(channel_response(centers.x, wavelength), channel_response(centers.y, wavelength),
                               channel_response(centers.z, wavelength));
    *light = multiply(*light, scale(response, 1.0f / greater(dot3(probability, response), 1e-20f)));
    return wavelength;
}

/// Cauchy's equation, as KHR_materials_dispersion has it. The index never passes 1.
INLINE Float index_at(Float wavelength, Float ior, Float dispersion) {
    const Float change = greater(dispersion * (1.0f / 20.0f) * (523655.0f / square(wavelength) - 1.5168f), -1.0f);
    return (dispersion > 0.0f) & (wavelength > 0.0f) ? greater(ior + (ior - 1.0f) * change, 0.1f) : ior;
}
