#pragma once
#include "shared/camera.h"
#include "shared/caustics.h"
#include "shared/environment.h"
#include "shared/geometry.h"
SHARED_BEGIN

/// All of a scene that is not an array.
typedef struct {
    Camera camera;
    Environment environment;
    ShapeIndex shape_index;
    Caustics caustics;
    int max_bounces;
    uint seed;
    int multiscatter;
    float clamp;  ///< 0: none
    int lamps;
    int punctual_lights;
    int unused[2];
} Settings;
ASSERT_SIZE(Settings, 336);

SHARED_END
