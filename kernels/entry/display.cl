#include "post/tonemap.cl"

/// Premultiplied radiance to 8-bit sRGB: with straight alpha, or else laid over a background in the screen's linear
/// light.
kernel void to_display(global const float* rgb, global const float* alpha, uint pixels, float gain, int curve,
                       int backing, global const float* backplate, global uchar4* display) {
    const uint pixel = get_global_id(0);
    if (pixel >= pixels) return;
    const float opacity = clamp(alpha[pixel], 0.0f, 1.0f);
    const float3 straight = opacity > 0.0f ? vload3(pixel, rgb) / opacity : (float3)0.0f;
    float4 shown = (float4)(tonemap(curve, straight * gain), opacity);
    if (backing != BACKING_NONE) {
        const float3 behind = backing == BACKING_PLATE ? tonemap(TONEMAP_CLIP, vload3(pixel, backplate)) : (float3)0.0f;
        shown = (float4)(mix(behind, shown.xyz, opacity), 1.0f);
    }
    display[pixel] = convert_uchar4((float4)(linear_to_srgb(shown.xyz), shown.w) * 255.0f + 0.5f);
}
