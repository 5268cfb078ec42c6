// What a path carries from one step to the next, and the one place where light is added to it.
#pragma once
#include "geometry/ray.cl"
#include "light/lobe_layers.cl"
#include "sampling/sobol.cl"
#include "volume/medium.cl"

/// A path that goes on from a shadow catcher looks for the light that glass gives back (catcher/catcher.cl).
enum { NOT_CAUGHT, STRAIGHT_FROM_CATCHER, THROUGH_GLASS };

/// Each member has a type, a name, the feature that needs it, and its value on a new path from the camera.
#define PATH_STATE(MEMBER)                                                                                       \
    MEMBER(Vec3, throughput, true, grey(1.0f))                                                                   \
    MEMBER(Vec3, radiance, true, grey(0.0f))                                                                     \
    MEMBER(Float, alpha, true, 1.0f)                                                                             \
    MEMBER(Int, bounces, true, 0)                                                                                \
    /* The flags of its first BsdfSample. */                                                                     \
    MEMBER(Int, first_scattering, true, SCATTER_NONE)                                                            \
    /* With which the ray's direction was sampled. */                                                            \
    MEMBER(Float, pdf, true, INFINITY)                                                                           \
    /* From where it was sampled to the ray's origin, through clear walls. */                                    \
    MEMBER(Float, passed_distance, HAS_CLEAR_WALLS, 0.0f)                                                        \
    /* It has scattered widely. */                                                                               \
    MEMBER(Mask, is_spread, true, NO_LANES)                                                                      \
    /* It has only looked through things. */                                                                     \
    MEMBER(Mask, sees_backdrop, HAS_BACKDROP, (Float)scene->settings->backdrop.w != 0.0f)                        \
    /* The two ends of caustics/weights.cl: at the x so far, or 0; and that times the other end. */              \
    MEMBER(Float, merge_area, HAS_CAUSTICS, 0.0f)                                                                \
    MEMBER(Float, merge_rate, HAS_CAUSTICS, 0.0f)                                                                \
    /* That rate holds for the map's photons too. */                                                             \
    MEMBER(Mask, merges_map, HAS_CAUSTICS && (HAS_DOME || HAS_BODIES), NO_LANES)                                 \
    /* Glints are searched for apart in its part of the pixel, and it has only scattered narrowly. */            \
    MEMBER(Mask, leaves_glints, HAS_CAUSTICS, NO_LANES)                                                          \
    /* Of panes, since a scattering that was not narrow; -1 if it has done anything else since. */               \
    MEMBER(Int, crossings, HAS_PANES, -1)                                                                        \
    MEMBER(Int, catching, HAS_CAUGHT_GLASS, NOT_CAUGHT)                                                          \
    /* What the light that it brings to its catcher is multiplied by, and whether that uncovers the backdrop. */ \
    MEMBER(Vec3, caught_worth, HAS_CAUGHT_GLASS, grey(1.0f))                                                     \
    MEMBER(Mask, caught_on_backdrop, HAS_CAUGHT_GLASS, NO_LANES)                                                 \
    MEMBER(Float, fade_reach, HAS_CAUGHT_GLASS, FAR_AWAY)                                                        \
    MEMBER(Float, fade_room, HAS_CAUGHT_GLASS, FAR_AWAY)                                                         \
    /* Its first row of the sums of the light groups. */                                                         \
    MEMBER(Int, sums_row, HAS_LIGHT_GROUPS || HAS_LOBE_LAYERS, 0)                                                \
    /* Of its first scattering, or of the shadow ray that stands for that. */                                    \
    MEMBER(Vec3, diffuse_share, HAS_LOBE_LAYERS, grey(0.0f))                                                     \
    /* How much a unit of its light lessens the shadow on the catcher that the camera saw. */                    \
    MEMBER(Float, shade_per_light, HAS_LOBE_LAYERS&& HAS_CAUGHT_GLASS, 0.0f)                                     \
    /* Inside bodies, all told; and the share of its light that those have left it. */                           \
    MEMBER(Int, steps, HAS_BODIES, 0)                                                                            \
    MEMBER(Float, unabsorbed, HAS_BODIES, 1.0f)                                                                  \
    /* Under a surface: how many more it has entered than left, signed by the side of the first; and that one's  \
     * material. */                                                                                              \
    MEMBER(Int, body_depth, HAS_SUBSURFACE, 0)                                                                   \
    MEMBER(Int, body_row, HAS_SUBSURFACE, 0)                                                                     \
    /* Where it last left a surface, and the colour that it found for the body there. */                         \
    MEMBER(Vec3, walk_start, HAS_BODIES, ray.origin)                                                             \
    MEMBER(Vec3, body_tint, HAS_BODIES, grey(1.0f))                                                              \
    /* The way since it last scattered widely, and the sum of the squares of those before. */                    \
    MEMBER(Float, flown, HAS_BODIES&& HAS_CAUSTICS, 0.0f)                                                        \
    MEMBER(Float, wandered, HAS_BODIES&& HAS_CAUSTICS, 0.0f)                                                     \
    MEMBER(Medium, medium, HAS_VOLUMES, (Medium){stack_of_camera(scene)})

#define AS_PATH_MEMBER(Type, name, built, start) Type name;

typedef struct {
    Sampler sampler;
    Ray ray;
    PATH_STATE(AS_PATH_MEMBER)
} Path;

INLINE void restart_Float(Float* member, Mask lanes, Float start) { *member = lanes ? start : *member; }
INLINE void restart_Int(Int* member, Mask lanes, Int start) { *member = lanes ? start : *member; }
INLINE void restart_Mask(Mask* member, Mask lanes, Mask start) { *member = (*member & !lanes) | (start & lanes); }
INLINE void restart_Vec3(Vec3* member, Mask lanes, Vec3 start) { *member = choose(lanes, start, *member); }
INLINE void restart_Medium(Medium* member, Mask lanes, Medium start) {
    // With `choose_stack` here, NVIDIA's compiler never ends on some scenes with volumes.
    FOR_EACH_LEVEL(level) restart_Int(&member->stack.ranks[level], lanes, start.stack.ranks[level]);
    restart_Float(&member->wavelength, lanes, start.wavelength);
}

/// Gives `lanes` a new path along a ray from the camera. The other lanes' sampler must be what it was, unless
/// paths change their streams.
INLINE void restart_path(const Scene* scene, Path* path, Mask lanes, Sampler sampler, Ray ray) {
    if (HAS_GUIDING || HAS_BODIES) sampler.stream = lanes ? sampler.stream : path->sampler.stream;
    path->sampler = sampler;
    restart_Vec3(&path->ray.origin, lanes, ray.origin);
    restart_Vec3(&path->ray.direction, lanes, ray.direction);
    restart_Int(&path->ray.from_shape, lanes, ray.from_shape);
    restart_Mask(&path->ray.in_cutaway, lanes, NO_LANES);
#define RESTART_MEMBER(Type, name, built, start) \
    if (built) restart_##Type(&path->name, lanes, start);
    PATH_STATE(RESTART_MEMBER)
}

/// For two states of the same samples.
REUSED void copy_path(Path* to, const Path* from, Mask lanes) {
    to->sampler.stream = lanes ? from->sampler.stream : to->sampler.stream;
    restart_Vec3(&to->ray.origin, lanes, from->ray.origin);
    restart_Vec3(&to->ray.direction, lanes, from->ray.direction);
    restart_Int(&to->ray.from_shape, lanes, from->ray.from_shape);
    restart_Mask(&to->ray.in_cutaway, lanes, from->ray.in_cutaway);
#define COPY_MEMBER(Type, name, built, start) \
    if (built) restart_##Type(&to->name, lanes, from->name);
    PATH_STATE(COPY_MEMBER)
}

INLINE Mask is_first_ray(const Path* path) { return path->first_scattering == SCATTER_NONE; }

/// Adds light to the path's whole, and returns what that came to. `light` is as it arrives at the camera.
INLINE Vec3 add_unsorted_light(const Scene* scene, Path* path, Mask lanes, Vec3 light) {
    if (USES(scene, CAUGHT_GLASS)) {
        lanes &= path->catching != STRAIGHT_FROM_CATCHER;  // the catcher has counted that itself
        light = multiply(light, path->caught_worth);
        const Float level = luminance(light);
        const Vec3 tint = multiply(subtract(light, grey(level)), broadcast(scene->settings->backdrop));
        path->alpha -= lanes & path->caught_on_backdrop ? level : 0.0f;
        light = choose(path->caught_on_backdrop, tint, light);
    }
    path->radiance = choose(lanes, add(path->radiance, light), path->radiance);
    return choose(lanes, light, grey(0.0f));
}

/// The tint that light gives the backdrop is no longer its source's.
INLINE Mask tints_backdrop(const Scene* scene, const Path* path) {
    return USES(scene, CAUGHT_GLASS) ? path->caught_on_backdrop : NO_LANES;
}

/// For light that `add_unsorted_light` took, before and after.
INLINE void sort_path_by_lobe(const Scene* scene, const Path* path, Vec3 given, Vec3 added, Mask has_scattered,
                              Mask lanes) {
    sort_by_lobe(scene, path->sums_row, added, has_scattered, path->diffuse_share, lanes);
    if (USES(scene, CAUGHT_GLASS))
        add_to_shadow(scene, path->sums_row, -luminance(multiply(given, path->caught_worth)) * path->shade_per_light,
                      lanes & (path->catching != STRAIGHT_FROM_CATCHER));
}

INLINE void add_sorted_light(const Scene* scene, Path* path, Mask lanes, LightSource source, Vec3 light,
                             Mask has_scattered) {
    const Vec3 added = add_unsorted_light(scene, path, lanes, light);
    if (sorts_lobes(scene) && any_lane(lanes)) sort_path_by_lobe(scene, path, light, added, has_scattered, lanes);
    if (!sorts_light(scene) || !any_lane(lanes)) return;
    source.group = tints_backdrop(scene, path) ? GROUP_OF_OTHERS : source.group;
    sort_light(scene, path->sums_row, source, added, lanes);
}

/// What the path's ray has found.
INLINE void add_light(const Scene* scene, Path* path, Mask lanes, LightSource source, Vec3 light) {
    add_sorted_light(scene, path, lanes, source, light, !is_first_ray(path));
}

/// What a shadow ray has found. `to_light` is in the frame of `bsdf`.
INLINE void add_direct_light(const Scene* scene, Path* path, Mask lanes, LightSource source, Vec3 light,
                             const Bsdf* bsdf, Vec3 to_light) {
    if (sorts_lobes(scene) && any_lane(lanes & is_first_ray(path)))
        path->diffuse_share = choose(is_first_ray(path), diffuse_share(bsdf, to_light), path->diffuse_share);
    add_sorted_light(scene, path, lanes, source, light, ALL_LANES);
}

/// After all shadow rays of a vertex. A catcher counts as a white floor.
INLINE void note_first_lobe(const Scene* scene, Path* path, const Bsdf* bsdf, const BsdfSample* sample,
                            Mask is_caught) {
    if (!sorts_lobes(scene) || !any_lane(is_first_ray(path))) return;
    const Vec3 own = choose(sample->pdf == INFINITY, grey(0.0f), diffuse_share(bsdf, sample->light));
    path->diffuse_share =
        choose(is_first_ray(path), choose(enters_body(sample) | is_caught, grey(1.0f), own), path->diffuse_share);
}

/// How many more surfaces light may meet on its way to the path's present one.
INLINE Int bounces_left(const Scene* scene, const Path* path) {
    return scene->settings->max_bounces - 1 - path->bounces;
}

/// From the path's last scattering.
INLINE Float whole_distance(const Path* path, Hit hit) {
    return HAS_CLEAR_WALLS ? path->passed_distance + hit.distance : hit.distance;
}

/// What the camera gets of light at the path's end.
INLINE Vec3 carried(const Path* path, Vec3 light) { return multiply(path->throughput, light); }

/// The clamp keeps the hue.
INLINE Vec3 clamped_sample(const Scene* scene, Vec3 light) {
    const float clamp = scene->settings->clamp;
    return clamp == 0.0f ? light : scale(light, clamp / greater(largest(light), clamp));
}
