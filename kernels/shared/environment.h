#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// The map is cut into this many rectangles, which are all sampled equally often (prepare/map_sampling.hpp).
enum { MAP_SLOT_BITS = 14, MAP_SLOTS = 1 << MAP_SLOT_BITS };

/// The map's irradiance is tabulated at this many normals around, the first again at the end, and from pole to pole.
enum { IRRADIANCE_COLUMNS = 129, IRRADIANCE_ROWS = 65 };

typedef struct {
    int width, height;
    float u_shift;  ///< the rotation and the layout, in turns
    float intensity;
    /// The slots follow max(0, luminance - floor) * scale, a density over solid angle. Scale 0: nothing to sample.
    float importance_floor, importance_scale;
    int visible;
    int unused;
} Environment;
ASSERT_SIZE(Environment, 32);

SHARED_END
