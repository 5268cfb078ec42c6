#pragma once
#include "geometry/ray.cl"
#include "math/frame.cl"
#include "math/trig.cl"
#include "shared/camera.h"

/// The ray through a point of the film, given in pixels from its top left corner.
INLINE Ray camera_ray(constant Camera* camera, Vec2 film) {
    const Frame axes = {broadcast(camera->right), broadcast(camera->up), broadcast(camera->forward)};
    const Float right = film.x - 0.5f * camera->width, up = 0.5f * camera->height - film.y;
    Ray ray = {broadcast(camera->position), axes.normal, (Int)NO_SHAPE};
    if (camera->projection == PROJECTION_PANORAMA) {
        const Vec2 around = unit_circle(right / (float)camera->width);
        const Vec2 above = unit_circle(0.5f * up / (float)camera->height);
        ray.direction = from_frame(axes, vec3(above.x * around.y, above.y, above.x * around.x));
        return ray;
    }
    const Vec3 offset =
        add_scaled(scale(axes.tangent, right * camera->pixel_size), axes.bitangent, up * camera->pixel_size);
    if (camera->projection == PROJECTION_ORTHOGRAPHIC) {
        ray.origin = add(ray.origin, offset);
    } else {
        ray.direction = normalized(add(axes.normal, offset));
    }
    return ray;
}
