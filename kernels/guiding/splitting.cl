// A path that can add much to its pixel is split: it goes on from a vertex several times, each with a share of its
// weight. The shares that have not been followed yet wait here.
#pragma once
#include "integrator/path_state.cl"

#define MOST_WAITING 3
/// For one sample. It bounds the time that a dark pixel beside a bright room can take.
#define MOST_SPLITS 12

/// A path as it arrived at a surface.
typedef struct {
    Path path;
    Hit hit;
} Branch;

typedef struct {
    Branch waiting[MOST_WAITING];
    Int count;
    Int splits;  ///< of the present sample
} Branches;

/// All but the light that it has gathered, which the branches share.
INLINE void copy_branch(Path* to, Hit* to_hit, const Path* from, Hit hit, Mask lanes) {
    const Vec3 radiance = to->radiance;
    const Float alpha = to->alpha;
    copy_path(to, from, lanes);
    to->radiance = radiance;
    to->alpha = alpha;
    *to_hit = choose_hit(lanes, hit, *to_hit);
}

INLINE Mask can_split(const Branches* branches) {
    return (branches->count < MOST_WAITING) & (branches->splits < MOST_SPLITS);
}

/// Leaves the path a `share` of its weight. The rest waits, and may be split again.
REUSED void split(Branches* branches, Path* path, Hit hit, Float share, Mask lanes) {
    const Vec3 whole = path->throughput;
    const UInt stream = path->sampler.stream;
    path->throughput = scale(whole, 1.0f - share);
    path->sampler.stream = hash(stream + bits_as_uint(branches->splits) + 1u);
#pragma unroll 1
    for (int level = 0; level < MOST_WAITING; ++level) {
        const Mask own = lanes & (branches->count == level);
        Branch* branch = branches->waiting + level;
        if (any_lane(own)) copy_branch(&branch->path, &branch->hit, path, hit, own);
    }
    path->throughput = choose(lanes, scale(whole, share), whole);
    path->sampler.stream = stream;
    branches->count += lanes ? (Int)1 : (Int)0;
    branches->splits += lanes ? (Int)1 : (Int)0;
}

/// Takes up a branch in those of the lanes that have `ended` and have one. Returns them.
REUSED Mask resume_branches(Branches* branches, Path* path, Hit* hit, Mask ended) {
    const Mask lanes = ended & (branches->count > 0);
    branches->splits = ended & !lanes ? 0 : branches->splits;
    branches->count -= lanes ? (Int)1 : (Int)0;
#pragma unroll 1
    for (int level = 0; level < MOST_WAITING; ++level) {
        const Mask own = lanes & (branches->count == level);
        const Branch* branch = branches->waiting + level;
        if (any_lane(own)) copy_branch(path, hit, &branch->path, branch->hit, own);
    }
    return lanes;
}
