#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// Sample s belongs to group s % SAMPLE_GROUPS. Each group is a Sobol sequence scrambled on its own, so the spread
/// of the groups' means tells a pixel's true variance.
enum { SAMPLE_GROUP_BITS = 2, SAMPLE_GROUPS = 1 << SAMPLE_GROUP_BITS };

/// Kahan's compensated sum of the RGBA samples of one group of one pixel. The film is a plane of these for each group.
/// Checkpoints store it and Band as they are, so a change needs a new version of their format.
typedef struct {
    float4 sum;
    float4 excess;  ///< what rounding has added to the sum
} Tally;
ASSERT_SIZE(Tally, 32);

/// The run of a picture's pixels that a film holds, and the sample that its sums begin with.
typedef struct {
    uint first_pixel, pixels;
    uint first_sample;
} Band;
ASSERT_SIZE(Band, 12);

/// The first two light groups. Where light is sorted into groups, each Tally has a plain sum for each of them.
enum { GROUP_OF_MAP, GROUP_OF_OTHERS, MOST_LIGHT_GROUPS = 16 };

/// Where light is sorted by its first scattering too, these sums follow those of the groups.
enum { ROW_DIFFUSE, ROW_SPECULAR, ROW_EMISSION, ROW_SHADOW, LOBE_ROWS };

/// What the first surface in a pixel is like. Up to the mask these are means, and the rest is of its central ray.
typedef struct {
    float albedo[3], normal[3];
    float roughness, metallic;
    float mask;
    float depth;
    int shape;     ///< negative on a miss
    int triangle;  ///< of a mesh, with the weights of its second and third corner
    float weights[2];
} FirstSurface;
ASSERT_SIZE(FirstSurface, 56);

/// A run of pixels times a range of samples. A task is one group of one of those pixels.
typedef struct {
    Band band;
    uint first_pixel, end_pixel;  ///< with `listed`, places in the film's list of unfinished pixels
    uint listed;
    uint first_sample, end_sample;
    uint group_bits;  ///< 2 ^ this many groups have a sample in the range
    uint tasks_per_lane;
    uint set_mask;    ///< the film's caustics have a plane for each of this many sets of photons, less one
    uint light_rows;  ///< the film's plain sums for each Tally; 0 if light is not sorted
} Launch;
ASSERT_SIZE(Launch, 48);

SHARED_END
