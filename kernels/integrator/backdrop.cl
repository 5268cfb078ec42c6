// Where the map is hidden, the camera sees a backdrop instead, and so it does through glass. A sample's alpha is the
// share of the backdrop that it covers.
#pragma once
#include "integrator/path_state.cl"
#include "integrator/vertex.cl"
#include "material/width.cl"

/// Whether a ray that hit nothing now would leave its sample transparent.
INLINE Mask map_is_hidden(const Scene* scene, const Path* path) {
    return scene->settings->environment.visible
               ? NO_LANES
               : is_first_ray(path) | (USES(scene, BACKDROP) ? path->sees_backdrop : NO_LANES);
}

/// Ends `lanes` in the backdrop, less a shadow. One alpha cannot tint that, so the rest of each channel becomes light.
INLINE void end_in_backdrop(const Scene* scene, Path* path, Mask lanes, Vec3 shadow) {
    const Float least = USES(scene, BACKDROP) ? smallest(path->throughput) : (Float)1.0f;
    const Float shade = USES(scene, CAUGHT_GLASS) ? luminance(shadow) : shadow.x;
    // Photons may have uncovered some of it already.
    const Float before = USES(scene, CAUGHT_GLASS) ? path->alpha : (Float)1.0f;
    path->alpha = lanes ? (before - least) + least * shade : path->alpha;
    if (!USES(scene, BACKDROP) && !USES(scene, CAUGHT_GLASS)) return;
    const Vec3 tint = subtract(carried(path, subtract(grey(1.0f), shadow)), grey(least * (1.0f - shade)));
    add_light(scene, path, lanes, source_in_group(GROUP_OF_OTHERS),
              multiply(tint, broadcast(scene->settings->backdrop)));
}

/// Whether a path that goes on towards `light` crosses the surface, or is mirrored inside glass, and is not turned
/// aside further than the backdrop reaches.
INLINE Mask stays_in_view(const Scene* scene, const Path* path, const Vertex* vertex, Vec3 light) {
    if (!USES(scene, BACKDROP)) return NO_LANES;
    const Mask is_inside = bsdf_is_clear(&vertex->bsdf) & !vertex->surface.from_outside & !is_first_ray(path);
    const Float ahead = dot3(from_frame(vertex->frame, light), broadcast(scene->settings->camera.forward));
    return path->sees_backdrop & ((light.z < 0.0f) | is_inside) & (ahead > scene->settings->backdrop_cosine);
}

/// Whether a path that scatters so still sees the backdrop. A diffuse lobe passes on the map's light, and not a view.
INLINE Mask looks_through(const Scene* scene, const Path* path, const Vertex* vertex, const BsdfSample* sample) {
    return stays_in_view(scene, path, vertex, sample->light) & ((sample->flags & SCATTER_DIFFUSE) == 0);
}

/// Of the paths that go on towards `light`, the share that do not look through, and so receive light from there.
INLINE Float lit_fraction(const Scene* scene, const Path* path, const Vertex* vertex, Vec3 light, BsdfEval eval) {
    return stays_in_view(scene, path, vertex, light) ? eval.diffuse_pdf / greater(eval.pdf, FLT_MIN) : 1.0f;
}

/// After such a scattering a path no longer shows an image, but only gathers light.
INLINE Mask spreads(const Scene* scene, const Path* path, const Vertex* vertex, const BsdfSample* sample) {
    return (scattering_width(sample->pdf) == WIDTH_WIDE) & !looks_through(scene, path, vertex, sample);
}
