// The walker that looks for glints: it follows a path from the camera for as long as it scatters narrowly.
#pragma once
#include "caustics/glint.cl"
#include "integrator/step.cl"

typedef struct {
    Float weight;  ///< makes up for favoured choices. It is not in the throughput, so that a clamp acts as on any path
    Mask has_scattered;
    Mask escaped;                ///< it reached the map with a sharp ray
    Vec3 direction, throughput;  ///< with which it did
} GlintWalker;

/// Glass reflects a few per cent, and that is where most glints are. This makes it four times as likely.
INLINE Float favouring_reflection(Float choice, Mask lanes, Float* weight) {
    const Mask low = choice < 0.25f;
    *weight *= lanes ? (low ? (Float)0.25f : 1.25f) : 1.0f;
    return lanes ? (low ? 0.25f * choice : 1.25f * choice - 0.25f) : choice;
}

INLINE Mask glint_on_hit(const Scene* scene, MapTexels map, GlintWalker* walker, Path* path, Hit hit, Mask lanes) {
    const Mask escapes = lanes & (hit.shape == NO_SHAPE) & !map_is_hidden(scene, path) &
                         is_sharp(&scene->settings->environment, path->pdf);
    walker->direction = choose(escapes, direction_in_map(scene, path->ray, escapes), walker->direction);
    walker->throughput = choose(escapes, path->throughput, walker->throughput);
    walker->escaped |= escapes;
    return lanes & (hit.shape != NO_SHAPE);
}

INLINE BsdfSample glint_on_vertex(const Scene* scene, MapTexels map, GlintWalker* walker, Path* path,
                                  const Vertex* vertex, Mask lanes) {
    const Mask glass = vertex->bsdf.kind == MATERIAL_SMOOTH_GLASS;
    return sample_vertex(path, vertex, favouring_reflection(lobe_choice(path), glass, &walker->weight));
}

INLINE Mask glint_goes_on(const Scene* scene, GlintWalker* walker, Path* path, Mask lanes) {
    lanes &= scattering_width(path->pdf) == WIDTH_NARROW;
    walker->has_scattered |= lanes;
    return lanes;
}

DEFINE_WALK(glint, GlintWalker, false)
