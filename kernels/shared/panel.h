// A panel is a flat light, infinitely far away. The host paints it into the map, and the kernels draw its sharp image.
#pragma once
#include "shared/portable.h"

#ifdef __cplusplus
#include <algorithm>
namespace ibl::kernel {
using Float = float;
inline float lesser(float a, float b) { return std::min(a, b); }
inline float greater(float a, float b) { return std::max(a, b); }
}  // namespace ibl::kernel
#else
#include "math/scalar.cl"
#endif

SHARED_BEGIN

typedef struct {
    float4 axis;      ///< towards its middle; w: a cosine with that, below which no texel has any of its light
    float4 right;     ///< w: half its width, at a distance of 1
    float4 up;        ///< w: half its height, or 0 for a disc
    float4 radiance;  ///< w: its softness
    float blur;       ///< the angle over which the texels smooth its rim
    float gain;       ///< makes the texels hold exactly its light
    int light_group;
    int unused;
} Panel;
ASSERT_SIZE(Panel, 80);

/// The map as it was before the panels were painted into it.
typedef struct {
    int width, height;
    float intensity;
    int panels;
} PlainMap;
ASSERT_SIZE(PlainMap, 16);

/// 1 well inside a rim at `half_size` from the middle, and 0 outside.
SHARED_FUNCTION Float within_rim(Float offset, float half_size, float softness, Float blur) {
    const Float width = greater(blur * (half_size + 1.0f / half_size), greater((Float)softness, (Float)1e-9f));
    const Float t =
        lesser(greater((1.0f - offset / half_size - 0.5f * softness) / width + 0.5f, (Float)0.0f), (Float)1.0f);
    return t * t * (3.0f - 2.0f * t);
}

/// The share of its radiance in the direction x, y, z.
SHARED_FUNCTION Float panel_profile(Panel panel, Float x, Float y, Float z, Float blur) {
    const Float ahead = greater(x * panel.axis.x + y * panel.axis.y + z * panel.axis.z, (Float)1e-9f);
    const Float across = (x * panel.right.x + y * panel.right.y + z * panel.right.z) / ahead;
    const Float along = (x * panel.up.x + y * panel.up.y + z * panel.up.z) / ahead;
    if (panel.up.w == 0.0f)
        return within_rim(sqrt(across * across + along * along), panel.right.w, panel.radiance.w, blur);
    return within_rim(greater(across, -across), panel.right.w, panel.radiance.w, blur) *
           within_rim(greater(along, -along), panel.up.w, panel.radiance.w, blur);
}

SHARED_END
