#pragma once
#include "shared/portable.h"
SHARED_BEGIN

enum { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC, PROJECTION_PANORAMA };

/// The pixel filter's inverse distribution function is tabulated in this many straight pieces.
enum { FILTER_SEGMENTS = 1024 };

typedef struct {
    float4 position;
    float4 right, up, forward;  ///< unit vectors. The w of `right` is how much wider a pixel is than high
    int projection;
    uint width, height;  ///< in pixels
    float pixel_size;    ///< perspective: on a screen at distance 1; orthographic: in the scene
    float aperture, focus_distance;
    float shift[2];  ///< of the principal point, right and down from the middle, in widths and heights
} Camera;
ASSERT_SIZE(Camera, 96);

SHARED_END
