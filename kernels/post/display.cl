// From a picture to a screen.
#pragma once
#include "post/tonemap.cl"

/// Premultiplied radiance to sRGB from 0 to `white`: with straight alpha, or else laid over a background in the
/// screen's linear light.
kernel void to_display(global const float* rgb, global const float* alpha, uint pixels, float gain, int curve,
                       int backing, global const float* behind, float white, global ushort4* display) {
    const uint pixel = get_global_id(0);
    if (pixel >= pixels) return;
    const float opacity = clamp(alpha[pixel], 0.0f, 1.0f);
    const float3 straight = opacity > 0.0f ? vload3(pixel, rgb) / opacity : (float3)0.0f;
    float4 shown = (float4)(tonemap(curve, straight * gain), opacity);
    if (backing == BACKING_NONE_WITH_SHADOWS) {
        shown.w = alpha_for_browsers(opacity, shown.xyz);
    } else if (backing == BACKING_COLOR || backing == BACKING_PLATE_WITH_LIGHT) {
        // Glass covers little, and yet its highlights and its caustics may be white.
        const float3 own = fmax(shown.xyz * opacity, tonemap(curve, vload3(pixel, rgb) * gain));
        const float3 back = tonemap(TONEMAP_CLIP, vload3(backing == BACKING_COLOR ? 0 : pixel, behind));
        shown = (float4)(fmin(own + back * (1.0f - opacity), 1.0f), 1.0f);
    } else if (backing != BACKING_NONE) {
        const float3 plate = backing == BACKING_PLATE ? tonemap(TONEMAP_CLIP, vload3(pixel, behind)) : (float3)0.0f;
        shown = (float4)(mix(plate, shown.xyz, opacity), 1.0f);
    }
    display[pixel] = convert_ushort4_sat((float4)(linear_to_srgb(shown.xyz), shown.w) * white + 0.5f);
}
