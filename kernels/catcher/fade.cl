// A catcher's shadow may fade with the distance of what casts it.
#pragma once
#include "geometry/ray.cl"
#include "material/parameters.cl"
#include "scene/scene.cl"

/// How far a point is from the edge of the picture, across the view, less the width of the pixel filter.
INLINE Float distance_from_edge(constant Camera* camera, Vec3 position) {
    const Vec3 offset = subtract(position, broadcast(camera->position));
    const Float pixel =
        camera->pixel_size *
        (camera->projection == PROJECTION_ORTHOGRAPHIC ? (Float)1.0f : dot3(offset, broadcast(camera->forward)));
    const Float wide = pixel * (1.0f + camera->right.w);
    const Float across = (0.5f * camera->width - 2.5f) * wide -
                         magnitude(dot3(offset, broadcast(camera->right)) + camera->shift[0] * camera->width * wide);
    const Float down = (0.5f * camera->height - 2.5f) * pixel -
                       magnitude(dot3(offset, broadcast(camera->up)) - camera->shift[1] * camera->height * pixel);
    // The lesser of the two would leave a crease towards each corner.
    return lesser(across, down) > 0.0f ? across * down / (across + down) : 0.0f;
}

/// Two distances of what casts a shadow.
typedef struct {
    Float reach;  ///< from here on it casts none
    Float room;   ///< at this its shadow is faint, so that the edge of a product shot has only the contact shadow
} Fade;

INLINE Fade fade_at(const Scene* scene, const Material* material, Vec3 position) {
    if (!USES(scene, SHADOW_FADE)) return (Fade){(Float)FAR_AWAY, (Float)FAR_AWAY};
    constant Camera* camera = &scene->settings->camera;
    const Float reach = material_constant(material, PARAMETER_FADE);
    const Mask at_edge = camera->projection == PROJECTION_PANORAMA
                             ? NO_LANES
                             : material_constant(material, PARAMETER_FADES_AT_EDGE) > 0.0f;
    return (Fade){reach > 0.0f ? reach : FAR_AWAY,
                  at_edge ? greater(3.5f * distance_from_edge(camera, position), 1e-30f) : FAR_AWAY};
}

/// How much a thing at `distance` counts. Towards the edge that falls all the way, or the eye would find where it ends.
INLINE Float nearness(Float distance, Fade fade) {
    if (!HAS_SHADOW_FADE) return 1.0f;
    const Float ratio = distance / fade.room;
    return ratio < 1e6f ? square((1.0f - square(lesser(distance / fade.reach, 1.0f))) / (1.0f + square(ratio))) : 0.0f;
}
