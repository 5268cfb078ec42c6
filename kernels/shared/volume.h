#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// A shape that bounds a volume has a rank, and where volumes overlap the highest holds. Other shapes have 0, and so
/// has clear glass without a priority, which needs no watching. Between these two bits lies its place among the
/// Volumes.
enum { RANK_DISPERSES = 1, RANK_STEP = 2, RANK_NO_PRIORITY = 1 << 30 };

enum { VOLUME_STACK_DEPTH = 4 };

typedef struct {
    int material;
    int object;  ///< its id, which the parts of a model share
} Volume;
ASSERT_SIZE(Volume, 8);

SHARED_END
