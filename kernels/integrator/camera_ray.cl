// Starts paths at the camera.
#pragma once
#include "camera/camera.cl"
#include "camera/filter.cl"
#include "integrator/dimensions.cl"

/// Gives `lanes` a new path through the pixel whose centre is `center`. `u` places it there.
REUSED void start_path_at(const Scene* scene, Path* path, Mask lanes, Sampler sampler, Vec2 center, Vec2 u) {
    constant Camera* camera = &scene->settings->camera;
    Ray ray = camera_ray(
        camera, vec2(center.x + filter_offset(scene->filter, u.x), center.y + filter_offset(scene->filter, u.y)));
    if (USES(scene, LENS) && camera->aperture > 0.0f)
        ray = through_lens(camera, ray, stratified_pair(sampler, DIMENSION_LENS));
    restart_path(scene, path, lanes, sampler, ray);
}

/// Anywhere in the pixel. Returns the `u` that it took.
INLINE Vec2 start_path(const Scene* scene, Path* path, Mask lanes, Sampler sampler, Vec2 center) {
    const Vec2 u = stratified_pair(sampler, DIMENSION_FILTER);
    start_path_at(scene, path, lanes, sampler, center, u);
    return u;
}
