#pragma once
#include "geometry/ray.cl"
#include "math/frame.cl"
#include "math/trig.cl"
#include "sampling/warp.cl"
#include "shared/camera.h"

/// The ray through a point of the film, given in pixels from its top left corner.
INLINE Ray camera_ray(constant Camera* camera, Vec2 film) {
    const Frame axes = {broadcast(camera->right), broadcast(camera->up), broadcast(camera->forward)};
    const Float right = (film.x - (0.5f + camera->shift[0]) * camera->width) * (1.0f + camera->right.w),
                up = (0.5f + camera->shift[1]) * camera->height - film.y;
    Ray ray = {broadcast(camera->position), axes.normal, (Int)FROM_CAMERA};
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

/// Moves a ray's origin to a point of the lens, and keeps the point where it meets the plane of focus.
INLINE Ray through_lens(constant Camera* camera, Ray ray, Vec2 u) {
    const Vec2 disk = uniform_disk(polar_from_square(u));
    const Vec3 offset = add_scaled(scale(broadcast(camera->right), disk.x * camera->aperture), broadcast(camera->up),
                                   disk.y * camera->aperture);
    const Float to_focus = camera->focus_distance / dot3(ray.direction, broadcast(camera->forward));
    ray.origin = add(ray.origin, offset);
    ray.direction = normalized(subtract(scale(ray.direction, to_focus), offset));
    return ray;
}
