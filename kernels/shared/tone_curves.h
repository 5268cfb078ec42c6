// Curves from scene radiance to a screen's linear light, both in Rec. 709. The host has them too, since `compare`
// starts no device.
#pragma once
#include "shared/display.h"

#ifdef __cplusplus
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/ext/vector_common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
namespace ibl::kernel {
using float3 = glm::vec3;
using std::fmax;
using std::fmin;
using std::pow;
inline float3 powr(const float3& base, const float3& exponent) { return glm::pow(base, exponent); }
}  // namespace ibl::kernel
#define FLOAT3 float3
#else
#define FLOAT3 (float3)
#endif

SHARED_BEGIN

SHARED_FUNCTION float3 times_rows(float3 first, float3 second, float3 third, float3 color) {
    return FLOAT3(dot(first, color), dot(second, color), dot(third, color));
}

/// What a dielectric reflects straight on.
#define NEUTRAL_REFLECTANCE 0.04f

/// The second half of Khronos PBR Neutral, which compresses only highlights.
SHARED_FUNCTION float3 tonemap_matte(float3 color) {
    const float knee = 0.8f - NEUTRAL_REFLECTANCE, desaturation = 0.15f;
    const float peak = fmax(color.x, fmax(color.y, color.z));
    if (peak <= knee) return color;
    const float new_peak = 1.0f - (1.0f - knee) * (1.0f - knee) / (peak + 1.0f - 2.0f * knee);
    return mix(FLOAT3(new_peak, new_peak, new_peak), color * (new_peak / peak),
               1.0f / (desaturation * (peak - new_peak) + 1.0f));
}

/// Khronos PBR Neutral takes off what a dielectric reflects, so that its base colour comes out as it went in.
SHARED_FUNCTION float3 tonemap_neutral(float3 color) {
    const float darkest = fmin(color.x, fmin(color.y, color.z)), reflectance = NEUTRAL_REFLECTANCE;
    return tonemap_matte(
        color - (darkest < 2.0f * reflectance ? darkest - darkest * darkest / (4.0f * reflectance) : reflectance));
}

/// Sobotka's AgX, with Wrensch's polynomial for its curve and the Rec. 2020 matrices that Filament and three.js use.
SHARED_FUNCTION float3 tonemap_agx(float3 color) {
    color = times_rows(FLOAT3(0.6274f, 0.3293f, 0.0433f), FLOAT3(0.0691f, 0.9195f, 0.0113f),
                       FLOAT3(0.0164f, 0.0880f, 0.8956f), color);
    color = times_rows(FLOAT3(0.8566272f, 0.0951212f, 0.0482516f), FLOAT3(0.1373190f, 0.7612420f, 0.1014390f),
                       FLOAT3(0.1118982f, 0.0767994f, 0.8113024f), color);
    const float lowest_stop = -12.47393f, stops = 16.5f;
    const float3 x = clamp((log2(fmax(color, 1e-10f)) - lowest_stop) / stops, 0.0f, 1.0f);
    color = (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
    color = times_rows(FLOAT3(1.1271006f, -0.1106066f, -0.0164939f), FLOAT3(-0.1413298f, 1.1578237f, -0.0164939f),
                       FLOAT3(-0.1413298f, -0.1106066f, 1.2519364f), color);
    return times_rows(FLOAT3(1.6605f, -0.5876f, -0.0728f), FLOAT3(-0.1246f, 1.1329f, -0.0083f),
                      FLOAT3(-0.0182f, -0.1006f, 1.1187f), powr(fmax(color, 0.0f), FLOAT3(2.2f, 2.2f, 2.2f)));
}

/// Hill's fit of the ACES 1 reference rendering and sRGB output transforms.
SHARED_FUNCTION float3 tonemap_aces(float3 color) {
    const float3 x = times_rows(FLOAT3(0.59719f, 0.35458f, 0.04823f), FLOAT3(0.07600f, 0.90834f, 0.01566f),
                                FLOAT3(0.02840f, 0.13383f, 0.83777f), color);
    color = (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.4329510f) + 0.238081f);
    return times_rows(FLOAT3(1.60475f, -0.53108f, -0.07367f), FLOAT3(-0.10208f, 1.10813f, -0.00605f),
                      FLOAT3(-0.00327f, -0.07276f, 1.07602f), color);
}

/// From 0 to 1, for any input.
SHARED_FUNCTION float3 tonemap(int curve, float3 color) {
    color = fmin(fmax(color, 0.0f), 1e12f);
    if (curve == TONEMAP_NEUTRAL) color = tonemap_neutral(color);
    if (curve == TONEMAP_MATTE) color = tonemap_matte(color);
    if (curve == TONEMAP_AGX) color = tonemap_agx(color);
    if (curve == TONEMAP_ACES) color = tonemap_aces(color);
    return clamp(color, 0.0f, 1.0f);
}

SHARED_FUNCTION float to_srgb(float x) { return x <= 0.0031308f ? 12.92f * x : 1.055f * pow(x, 1.0f / 2.4f) - 0.055f; }

/// Browsers blend sRGB's values and not light, which makes a shadow far too dark. Over white, this alpha gives what the
/// true one would in light.
SHARED_FUNCTION float alpha_for_browsers(float alpha, float3 shown) {
    const float light = dot(shown, FLOAT3(0.2126f, 0.7152f, 0.0722f));
    if (alpha <= 0.0f || alpha >= 1.0f || light > 0.99f) return alpha;
    return (1.0f - to_srgb(1.0f - alpha * (1.0f - light))) / (1.0f - to_srgb(light));
}

SHARED_END
