// Which volumes a point lies in (Schmidt and Budge, "Simple Nested Dielectrics in Ray Traced Images", 2002).
#pragma once
#include "math/gather.cl"
#include "scene/scene.cl"

#define HAS_VOLUMES (HAS_NESTING || HAS_ATTENUATION || HAS_DISPERSION)
#define NEST_DEPTH 4

/// Their ranks (shared/volume.h), from the highest down, and then zeros.
typedef struct {
    Int ranks[NEST_DEPTH];
} Nest;

#define FOR_EACH_LEVEL(level) _Pragma("unroll") for (int level = 0; level < NEST_DEPTH; ++level)

INLINE Int rank_of(const Scene* scene, Int shape) {
    return shape < 0 ? 0 : gather_int(scene->shape_ranks, max(shape, (Int)0));
}

INLINE Mask has_priority(Int rank) { return (rank > 0) & (rank < RANK_NO_PRIORITY); }

INLINE Int volume_member(global const int* member, Int rank) {
    return gather_int(member, (rank & (RANK_NO_PRIORITY - 1)) / RANK_STEP * (int)(sizeof(Volume) / sizeof(int)));
}

INLINE Nest choose_nest(Mask mask, Nest a, Nest b) {
    FOR_EACH_LEVEL(level) a.ranks[level] = mask ? a.ranks[level] : b.ranks[level];
    return a;
}

/// The highest of those with a priority, or 0 for air.
INLINE Int holder_of(Nest nest) {
    Int holder = 0;
    FOR_EACH_LEVEL(level) holder = max(holder, nest.ranks[level] < RANK_NO_PRIORITY ? nest.ranks[level] : 0);
    return holder;
}

INLINE Mask nest_has(Nest nest, Int rank) {
    Mask found = NO_LANES;
    FOR_EACH_LEVEL(level) found |= nest.ranks[level] == rank;
    return found;
}

/// A full nest forgets its lowest.
INLINE Nest nest_with(Nest nest, Int rank) {
    FOR_EACH_LEVEL(level) {
        const Int lower = min(nest.ranks[level], rank);
        nest.ranks[level] = max(nest.ranks[level], rank);
        rank = lower;
    }
    return nest;
}

INLINE Nest nest_without(Nest nest, Int rank) {
    Mask passed = NO_LANES;
    FOR_EACH_LEVEL(level) {
        passed |= nest.ranks[level] == rank;
        const Int next = level + 1 < NEST_DEPTH ? nest.ranks[(level + 1) % NEST_DEPTH] : (Int)0;
        nest.ranks[level] = passed ? next : nest.ranks[level];
    }
    return nest;
}

/// The entry that a ray leaves when it meets `rank` from inside. Several parts of a model may bound one volume, so it
/// can have come in through another. 0 if it was not seen to come in.
INLINE Int entry_for(const Scene* scene, Nest nest, Int rank, Mask lanes) {
    Int entry = nest_has(nest, rank) ? rank : 0;
    lanes &= entry != rank;
    if (!HAS_MESHES || !any_lane(lanes)) return entry;
    const Int object = volume_member(&scene->volumes->object, rank);
    FOR_EACH_LEVEL(level) {
        const Mask is_part = lanes & (volume_member(&scene->volumes->object, nest.ranks[level]) == object);
        entry = is_part ? max(entry, nest.ranks[level]) : entry;
    }
    return entry;
}

/// The volumes on the two sides of a surface.
typedef struct {
    Nest near, far;  ///< a ray came from the near one
} Sides;

/// For a ray that was in `nest`, and met a surface of `rank`.
INLINE Sides sides_of(const Scene* scene, Nest nest, Int rank, Mask from_outside) {
    const Int left = entry_for(scene, nest, rank, !from_outside);
    const Nest outside = choose_nest(from_outside, nest, nest_without(nest, left)), inside = nest_with(outside, rank);
    return (Sides){choose_nest(from_outside, outside, inside), choose_nest(from_outside, inside, outside)};
}
