// A map with a ground lies on a level floor, and beyond that on a sphere about the point that it was taken from.
#pragma once
#include "geometry/ray.cl"
#include "scene/scene.cl"

INLINE bool has_dome(const Scene* scene) { return USES(scene, DOME) && scene->settings->dome.w > 0.0f; }

/// The direction in which the map has what `lanes` see. It need not be of unit length.
INLINE Vec3 direction_in_map(const Scene* scene, Ray ray, Mask lanes) {
    if (!has_dome(scene)) return ray.direction;
    const float4 dome = scene->settings->dome;
    const Vec3 start = subtract(ray.origin, broadcast(dome));
    const Float to_floor = (scene->settings->floor_level - ray.origin.y) / ray.direction.y;
    const Vec3 on_floor = add_scaled(start, ray.direction, to_floor);
    const Mask meets_floor =
        (ray.direction.y < 0.0f) & (to_floor >= 0.0f) & (dot3(on_floor, on_floor) <= dome.w * dome.w);
    const Float along = dot3(start, ray.direction);
    const Float to_sphere = sqrt(along * along - dot3(start, start) + dome.w * dome.w) - along;
    const Vec3 beyond = choose(to_sphere > 0.0f, add_scaled(start, ray.direction, to_sphere), ray.direction);
    return choose(lanes, choose(meets_floor, on_floor, beyond), ray.direction);
}
