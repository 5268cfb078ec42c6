#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// A shape that bounds a volume has a rank, and where volumes overlap the highest holds. Other shapes have 0, and so
/// has clear glass without a priority, which needs no watching. Above the low bits lies its place among the Volumes.
enum {
    RANK_DISPERSES = 1,
    RANK_SCATTERS = 2,
    RANK_LIT_INSIDE = 4,  ///< shadow rays from where it scatters can reach a light
    RANK_BARE = 8,        ///< it scatters and has no surface, as fog. Its boundary is a clear wall
    RANK_STEP = 16,
    RANK_NO_PRIORITY = 1 << 30
};

enum { VOLUME_STACK_DEPTH = 4 };

typedef struct {
    int material;
    int object;  ///< its id, which the parts of a model share
} Volume;
ASSERT_SIZE(Volume, 8);

SHARED_END
