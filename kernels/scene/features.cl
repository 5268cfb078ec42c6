// HAS_X says that a build has the code for a feature, and USES(holder, X) that this scene needs it. In a scene's own
// build they are the same constant. The general build has all the code, and asks the `features` of a Scene, a Material
// or a Pbr.
//
// All builds must give the same bits, so HAS_X alone may only guard code that changes nothing in a scene without X.
#pragma once
#include "math/lanes.cl"
#include "shared/features.h"

#define AS_FEATURE_BIT(name, needed_for) FEATURE_##name,
enum { FEATURES(AS_FEATURE_BIT) };

/// Not a ulong, which would pad the structs that hold it. NVIDIA's compiler keeps a padded struct in memory.
typedef struct {
    uint low, high;
} FeatureSet;

INLINE FeatureSet feature_set(ulong bits) { return (FeatureSet){(uint)bits, (uint)(bits >> 32)}; }

INLINE bool is_used(FeatureSet features, int bit) {
    return !HAS_EVERYTHING || ((bit < 32 ? features.low : features.high) >> bit % 32 & 1) != 0;
}

#define USES(holder, name) (HAS_##name && is_used((holder)->features, FEATURE_##name))
