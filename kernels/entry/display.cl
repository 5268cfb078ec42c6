#include "post/tonemap.cl"

/// Premultiplied radiance to 8-bit sRGB, with straight alpha or else laid over black.
kernel void to_display(global const float* rgb, global const float* alpha, uint pixels, float gain, int curve,
                       int over_black, global uchar4* display) {
    const uint pixel = get_global_id(0);
    if (pixel >= pixels) return;
    const float opacity = clamp(alpha[pixel], 0.0f, 1.0f);
    const float3 straight = opacity > 0.0f ? vload3(pixel, rgb) / opacity : (float3)0.0f;
    const float3 color = tonemap(curve, straight * gain);
    const float4 shown =
        over_black ? (float4)(linear_to_srgb(color * opacity), 1.0f) : (float4)(linear_to_srgb(color), opacity);
    display[pixel] = convert_uchar4(shown * 255.0f + 0.5f);
}
