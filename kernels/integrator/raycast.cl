// One ray and one lookup: every surface is a tinted mirror that sees only the map.
#pragma once
#include "environment/dome.cl"
#include "environment/panels.cl"
#include "material/shading_point.cl"

/// Premultiplied RGBA.
INLINE Vec4 raycast(const Scene* scene, MapTexels map, Ray ray) {
    const Hit hit = nearest_hit(scene, ray, ALL_LANES);
    // There are no shadows here, so a shadow catcher shows nothing.
    const Mask on_surface = (hit.shape != NO_SHAPE) & !is_catcher(scene, hit);
    const Float alpha = on_surface ? (Float)1.0f : (Float)(scene->settings->environment.visible ? 1.0f : 0.0f);
    Vec3 tint = grey(alpha);
    if (any_lane(on_surface)) {
        Material material;
        const Surface surface = shading_point(scene, ray, hit, on_surface, &material);
        ray.origin = choose(on_surface, surface.position, ray.origin);
        ray.direction = choose(on_surface, reflect(negate(ray.direction), surface.normal), ray.direction);
        tint = choose(on_surface, material_color(&material, PARAMETER_COLOR), tint);
    }
    const Vec3 color = multiply(tint, sharp_radiance(scene, map, direction_in_map(scene, ray, ALL_LANES)));
    return (Vec4){color.x, color.y, color.z, alpha};
}
