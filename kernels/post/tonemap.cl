// From scene radiance to what a screen is sent.
#pragma once
#include "shared/tone_curves.h"

static float3 linear_to_srgb(float3 x) { return x <= 0.0031308f ? 12.92f * x : 1.055f * powr(x, 1.0f / 2.4f) - 0.055f; }
