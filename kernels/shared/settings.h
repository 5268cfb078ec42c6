#pragma once
#include "shared/camera.h"
#include "shared/caustics.h"
#include "shared/environment.h"
#include "shared/geometry.h"
#include "shared/guiding.h"
#include "shared/panel.h"
#include "shared/volume.h"
SHARED_BEGIN

/// All of a scene that is not an array.
typedef struct {
    Camera camera;
    Environment environment;
    ShapeIndex shape_index;
    Caustics caustics;
    Guiding guiding;
    PlainMap plain_map;
    float4 dome;            ///< on which the map lies, if it has a ground: centre and radius. Else 0
    float4 backdrop;        ///< the background, or else white, as a radiance; w is 1 if glass shows it
    float backdrop_cosine;  ///< of the angle from the view within which it does
    int crosses_panes;
    int unused[2];
    int max_bounces;
    uint seed;
    int multiscatter;
    float clamp;  ///< 0: none
    int light_counts[LIGHT_KINDS];
    float floor_level;                     ///< in the dome
    int camera_ranks[VOLUME_STACK_DEPTH];  ///< of the volumes that it is in, from the highest down
    int has_cutaways;
    int material_rows;
    ulong features;  ///< a bit for each of shared/features.h that the scene needs
} Settings;
ASSERT_SIZE(Settings, 480);

SHARED_END
