// Sums a whole map under a GGX lobe, as Barnes and Hut (1986) sum gravity. A patch of the map counts as one where the
// lobe is smooth across it, and is opened where it is not, or where it is bright enough for that to matter. So a sun is
// summed texel by texel, and nothing is left to chance.
#pragma once
#include "material/ggx.cl"
#include "shared/bake.h"

/// Of a texel's value, for each patch. Their errors mostly cancel.
#define PATCH_TOLERANCE 1.5e-4f

typedef struct {
    Vec3 light;
    Float error;  ///< an estimate; infinite where the patch is too wide for one
} PatchShare;

/// The weight is pi D(h) max(c, 0), a function of c = axis . l alone. This expands it about the patch's mean of c.
INLINE PatchShare share_of_patch(global const MapPatch* patch, Vec3 axis, float alpha) {
    const Vec3 gap = subtract(axis, broadcast(patch->center));
    const float spread = patch->center.w, reach = patch->light.w;
    // Of the halfway vector. 1 - c would have no digits left in a narrow lobe.
    const Float sine_squared = 0.25f * dot3(gap, gap) + 0.5f * spread * (1.0f - 0.5f * spread),
                c = 1.0f - 2.0f * sine_squared;
    const Float root = ggx_root(alpha, sine_squared, alpha * alpha * (1.0f - sine_squared));
    const Float facets = square(root), growth = root * ((1.0f - alpha * alpha) / alpha);  // d log D / dc
    const Float variance = spread * (1.0f - c * c + spread);

    // Across the horizon, c is taken to be spread evenly.
    const Float width = sqrt(3.0f * variance) + 1e-9f, risen = clamped(c + width, 0.0f, FLT_MAX);
    const Float share_above = lesser(risen * 0.5f / width, 1.0f), cosine = c < width ? 0.5f * risen * share_above : c;
    const Float curving = variance * growth * (share_above + 0.75f * growth * cosine);
    const Float weight = facets * (cosine + curving), slope = facets * (share_above + growth * cosine);

    const Vec3 shifts = vec3(dot3(gap, broadcast(patch->shifts[0])) + patch->shifts[0].w,
                             dot3(gap, broadcast(patch->shifts[1])) + patch->shifts[1].w,
                             dot3(gap, broadcast(patch->shifts[2])) + patch->shifts[2].w);
    const Float doubt = curving + (magnitude(c) < reach ? 0.1f * width : (Float)0.0f);
    const float brightest = max(max(patch->light.x, patch->light.y), patch->light.z);
    return (PatchShare){
        add_scaled(scale(broadcast(patch->light), weight), shifts, slope),
        (reach * reach * root > alpha) | ((reach > 0.4f) & (c > -reach)) ? INFINITY : brightest * facets * doubt};
}

/// Each lane opens the patches whose error exceeds its `tolerance`, and sleeps through those that only others open.
INLINE Vec3 sum_under_lobe(global const MapPatch* patches, int count, Vec3 axis, float alpha, Float tolerance) {
    Vec3 sum = grey(0.0f);
    Int asleep_until = 0;
    for (int index = 0; index < count;) {
        const int size = patches[index].size;
        const PatchShare share = share_of_patch(patches + index, axis, alpha);
        const Mask awake = asleep_until <= index, opens = size > 1 ? awake & (share.error > tolerance) : NO_LANES;
        const Mask takes = awake & !opens;
        sum = choose(takes, add(sum, share.light), sum);
        asleep_until = takes ? (Int)(index + size) : asleep_until;
        index += any_lane(opens) ? 1 : size;
    }
    return sum;
}

/// A rough sum tells what error the true one can bear.
INLINE Vec3 prefiltered(global const MapPatch* patches, int count, Vec3 axis, float alpha) {
    Vec3 sum;
    Float tolerance = FLT_MAX;
#pragma unroll 1
    for (int pass = 0; pass < 2; ++pass) {
        sum = sum_under_lobe(patches, count, axis, alpha, tolerance);
        tolerance = PATCH_TOLERANCE * greater(lesser(lesser(sum.x, sum.y), sum.z), 0.05f * largest(sum));
    }
    return vec3(greater(sum.x, 0.0f), greater(sum.y, 0.0f), greater(sum.z, 0.0f));
}
