#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// For sampling, the map is cut into slots, and their list into runs (prepare/map_sampling.hpp). Fine slots follow the
/// light better but outgrow a CPU's cache, which pays only where meshes make rays dear.
enum { COARSE_SLOTS = 1 << 16, FINE_SLOTS = 1 << 18, MAP_RUNS = 1 << 11, MAP_RUNS_STRIDE = MAP_RUNS + 4 };

/// The runs are cut anew for each way that a surface can face: 9 (x + 1) + 3 (y + 1) + z + 1 for a normal whose
/// components, in the map's axes, are rounded to -1, 0 or 1.
enum { FACING_ALL_WAYS = 13, FACING_EXACTLY_UP = 27, MAP_FACINGS = 28 };

/// The slots follow it: left, top, width and height, in texels.
typedef struct {
    float4 facing_weights[MAP_FACINGS];        ///< see environment/slots.cl
    float runs[MAP_FACINGS][MAP_RUNS_STRIDE];  ///< where each begins among the slots, and then the end of the last
} MapTables;
ASSERT_SIZE(MapTables, 230272);

enum { IRRADIANCE_COLUMNS = 129, IRRADIANCE_ROWS = 65, IRRADIANCE_SOURCES = 16 };

/// What the map gives a surface of any normal. A table would blur the line at which a sun sets, so the brightest parts
/// stand apart from it.
typedef struct {
    float4 directions[IRRADIANCE_SOURCES];  ///< in the map's axes
    float4 lights[IRRADIANCE_SOURCES];
    float4 rest[IRRADIANCE_ROWS * IRRADIANCE_COLUMNS];  ///< from pole to pole; a row has its first again at the end
} Irradiance;
ASSERT_SIZE(Irradiance, 134672);

typedef struct {
    int width, height;
    float u_shift;  ///< the rotation and the layout, in turns
    float intensity;
    float importance_floor;  ///< only the luminance above this is sampled
    int visible;
    float shift_cosine, shift_sine;
    float texel_width, texel_height;  ///< in uv
    float texel_solid_angle;          ///< on the equator
    int sampled_rows;                 ///< from the top; 0 if the map is not worth sampling
} Environment;
ASSERT_SIZE(Environment, 48);

SHARED_END
