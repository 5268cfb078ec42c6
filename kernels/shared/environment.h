#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// The map is cut into this many rectangles, which are all sampled equally often (prepare/map_sampling.hpp).
enum { MAP_SLOTS = 4096 };

/// It is cut anew for each way that a surface can face: 9 (x + 1) + 3 (y + 1) + z + 1 for a normal whose components, in
/// the map's axes, are rounded to -1, 0 or 1. One array holds a float4 for each facing, and then each one's slots.
enum { FACING_ALL_WAYS = 13, FACING_EXACTLY_UP = 27, MAP_FACINGS = 28 };

/// The map's irradiance is tabulated at this many normals around, the first again at the end, and from pole to pole.
enum { IRRADIANCE_COLUMNS = 129, IRRADIANCE_ROWS = 65 };

typedef struct {
    int width, height;
    float u_shift;  ///< the rotation and the layout, in turns
    float intensity;
    float importance_floor;  ///< only the luminance above this is sampled
    int worth_sampling;
    int visible;
    int above_ground;  ///< a level plane hides the map's lower half, which the slots then leave out
    float shift_cosine, shift_sine;
    float texel_width, texel_height;  ///< in uv
    float texel_solid_angle;          ///< on the equator
    int sampled_rows;                 ///< from the top
    int unused[2];
} Environment;
ASSERT_SIZE(Environment, 64);

SHARED_END
