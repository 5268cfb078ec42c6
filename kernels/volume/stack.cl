// Which volumes a point lies in (Schmidt and Budge, "Simple Nested Dielectrics in Ray Traced Images", 2002).
#pragma once
#include "math/gather.cl"
#include "scene/scene.cl"

#define HAS_VOLUMES (HAS_NESTING || HAS_ATTENUATION || HAS_DISPERSION)

INLINE bool uses_volumes(const Scene* scene) {
    return USES(scene, NESTING) || USES(scene, ATTENUATION) || USES(scene, DISPERSION);
}

/// Bodies are what a path may walk inside: volumes that scatter, and things with `subsurface`.
#define HAS_BODIES (HAS_SCATTERING || HAS_SUBSURFACE)

INLINE bool uses_bodies(const Scene* scene) { return USES(scene, SCATTERING) || USES(scene, SUBSURFACE); }

/// Their ranks (shared/volume.h), from the highest down, and then zeros.
typedef struct {
    Int ranks[VOLUME_STACK_DEPTH];
} VolumeStack;

#define FOR_EACH_LEVEL(level) _Pragma("unroll") for (int level = 0; level < VOLUME_STACK_DEPTH; ++level)

/// With `{0}` in its place, NVIDIA's compiler never ends on some scenes with meshes.
INLINE VolumeStack empty_stack(void) {
    VolumeStack stack;
    FOR_EACH_LEVEL(level) stack.ranks[level] = 0;
    return stack;
}

INLINE VolumeStack stack_of_camera(const Scene* scene) {
    VolumeStack stack;
    FOR_EACH_LEVEL(level) stack.ranks[level] = scene->settings->camera_ranks[level];
    return stack;
}

INLINE Int rank_of(const Scene* scene, Int shape) {
    return shape < 0 ? 0 : gather_int(scene->shape_ranks, max(shape, (Int)0));
}

INLINE Mask has_priority(Int rank) { return (rank > 0) & (rank < RANK_NO_PRIORITY); }

/// `rank` if it has none of those `bits`, and else that of air.
INLINE Int unless_it_has(Int rank, int bits) { return (rank & bits) != 0 ? 0 : rank; }

INLINE Int volume_member(global const int* member, Int rank) {
    return gather_int(member, (rank & (RANK_NO_PRIORITY - 1)) / RANK_STEP * (int)(sizeof(Volume) / sizeof(int)));
}

INLINE VolumeStack choose_stack(Mask mask, VolumeStack a, VolumeStack b) {
    FOR_EACH_LEVEL(level) a.ranks[level] = mask ? a.ranks[level] : b.ranks[level];
    return a;
}

/// The highest of those with a priority, or 0 for air.
INLINE Int holder_of(VolumeStack stack) {
    Int holder = 0;
    FOR_EACH_LEVEL(level) holder = max(holder, stack.ranks[level] < RANK_NO_PRIORITY ? stack.ranks[level] : 0);
    return holder;
}

INLINE Mask stack_has(VolumeStack stack, Int rank) {
    Mask found = NO_LANES;
    FOR_EACH_LEVEL(level) found |= stack.ranks[level] == rank;
    return found;
}

/// A full stack forgets its lowest.
INLINE VolumeStack stack_with(VolumeStack stack, Int rank) {
    FOR_EACH_LEVEL(level) {
        const Int lower = min(stack.ranks[level], rank);
        stack.ranks[level] = max(stack.ranks[level], rank);
        rank = lower;
    }
    return stack;
}

INLINE VolumeStack stack_without(VolumeStack stack, Int rank) {
    Mask passed = NO_LANES;
    FOR_EACH_LEVEL(level) {
        passed |= stack.ranks[level] == rank;
        const Int next = level + 1 < VOLUME_STACK_DEPTH ? stack.ranks[(level + 1) % VOLUME_STACK_DEPTH] : (Int)0;
        stack.ranks[level] = passed ? next : stack.ranks[level];
    }
    return stack;
}

/// The entry that a ray leaves when it meets `rank` from inside. Several parts of a model may bound one volume, so it
/// can have come in through another. 0 if it was not seen to come in.
INLINE Int entry_for(const Scene* scene, VolumeStack stack, Int rank, Mask lanes) {
    Int entry = stack_has(stack, rank) ? rank : 0;
    lanes &= entry != rank;
    if (!USES(scene, MESHES) || !any_lane(lanes)) return entry;
    const Int object = volume_member(&scene->volumes->object, rank);
    FOR_EACH_LEVEL(level) {
        const Mask is_part = lanes & (volume_member(&scene->volumes->object, stack.ranks[level]) == object);
        entry = is_part ? max(entry, stack.ranks[level]) : entry;
    }
    return entry;
}

/// The volumes on the two sides of a surface.
typedef struct {
    VolumeStack near, far;  ///< a ray came from the near one
} Sides;

/// For a ray that was in `stack`, and met a surface of `rank`.
REUSED_IF_WIDE Sides sides_of(const Scene* scene, VolumeStack stack, Int rank, Mask from_outside) {
    const Int left = entry_for(scene, stack, rank, !from_outside);
    const VolumeStack outside = choose_stack(from_outside, stack, stack_without(stack, left)),
                      inside = stack_with(outside, rank);
    return (Sides){choose_stack(from_outside, outside, inside), choose_stack(from_outside, inside, outside)};
}
