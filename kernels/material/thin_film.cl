// The reflectance of a thin film, as KHR_materials_iridescence shortens Belcour and Barla's "A Practical Extension to
// Microfacet Theory for the Modeling of Varying Iridescence" (2017): Airy's sum to its second order, with Schlick's
// Fresnel at both faces.
#pragma once
#include "material/fresnel.cl"
#include "math/trig.cl"

/// What the film does to light at one angle, whatever lies under it.
typedef struct {
    Float top;           ///< the reflectance of its upper face
    Float schlick;       ///< the weight at its lower face
    Vec3 first, second;  ///< the eye's response, in XYZ, to the fringes of one and of two round trips
} Fringes;

/// One Gaussian of the fit to the eye's curves, for a path in nanometres: the first and the second order.
INLINE Vec2 fringe_pair(Float path, float height, float waves_per_nanometre, float variance) {
    const float area = height * sqrt(2.0f * PI * variance) / 1.0685e-7f;
    const Float wave = unit_circle(waves_per_nanometre * path).x;
    const Float fading = exp(-square(path * (2e-9f * PI)) * variance);
    return vec2(area * wave * fading, area * (2.0f * square(wave) - 1.0f) * square(square(fading)));
}

INLINE Fringes fringes_at(Float ior, Float thickness, Float cosine) {
    const Float inside = refracted_cosine(cosine, ior), path = 2.0f * ior * thickness * inside;
    const Vec2 red = fringe_pair(path, 5.4856e-13f, 1.6810e-3f, 4.3278e9f),
               violet = fringe_pair(path, 9.7470e-14f, 2.2399e-3f, 4.5282e9f),
               green = fringe_pair(path, 4.4201e-13f, 1.7953e-3f, 9.3046e9f),
               blue = fringe_pair(path, 5.2481e-13f, 2.2084e-3f, 6.6121e9f);
    return (Fringes){lerp(head_on_reflectance(ior), 1.0f, schlick_weight(cosine)), schlick_weight(inside),
                     vec3(red.x + violet.x, green.x, blue.x), vec3(red.y + violet.y, green.y, blue.y)};
}

/// The amplitude that the lower face reflects head on, over a base of reflectance `f0` in air. It is negative where
/// the film is the denser, which shifts the fringes by half a wave.
INLINE Float lower_amplitude(Float ior, Float f0) {
    const Float in_air = sqrt(clamped(f0, 0.0f, 0.9999f));
    return (1.0f + in_air - ior * (1.0f - in_air)) / (1.0f + in_air + ior * (1.0f - in_air));
}

INLINE Vec3 lower_face(Float ior, Vec3 f0) {
    return vec3(lower_amplitude(ior, f0.x), lower_amplitude(ior, f0.y), lower_amplitude(ior, f0.z));
}

INLINE Vec3 rgb_of_xyz(Vec3 c) {
    return vec3(dot3(c, vec3(3.2404542f, -1.5371385f, -0.4985314f)), dot3(c, vec3(-0.9692660f, 1.8760108f, 0.0415560f)),
                dot3(c, vec3(0.0556434f, -0.2040259f, 1.0572252f)));
}

INLINE Float film_channel(Fringes fringes, Float amplitude, Float first, Float second) {
    const Float lower = lerp(square(amplitude), 1.0f, fringes.schlick), passed = 1.0f - fringes.top;
    const Float round_trip = clamped(fringes.top * lower, 1e-5f, 0.9999f);
    const Float returned = square(passed) * lower / (1.0f - round_trip);
    const Float waves = 2.0f * (returned - passed) * (sqrt(round_trip) * first + round_trip * second);
    return clamped(fringes.top + returned + waves, 0.0f, 1.0f);
}

/// `lower` is from `lower_face`.
INLINE Vec3 film_reflectance(Fringes fringes, Vec3 lower) {
    const Vec3 first = rgb_of_xyz(vec3(times_sign(fringes.first.x, -lower.x), times_sign(fringes.first.y, -lower.y),
                                       times_sign(fringes.first.z, -lower.z)));
    const Vec3 second = rgb_of_xyz(fringes.second);
    return vec3(film_channel(fringes, lower.x, first.x, second.x), film_channel(fringes, lower.y, first.y, second.y),
                film_channel(fringes, lower.z, first.z, second.z));
}
