// One ray and one lookup: every surface is a tinted mirror that sees only the map.
#pragma once
#include "environment/lookup.cl"
#include "geometry/queries.cl"
#include "material/normals.cl"

/// Premultiplied RGBA.
INLINE Vec4 raycast(const Scene* scene, MapTexels map, Ray ray) {
    constant Environment* environment = &scene->settings->environment;
    const Hit hit = nearest_hit(scene, ray, ALL_LANES);
    // There are no shadows here, so a shadow catcher shows nothing.
    const Mask on_surface = (hit.shape != NO_SHAPE) & !is_catcher(scene, hit);
    const Float alpha = on_surface ? (Float)1.0f : (Float)(environment->visible ? 1.0f : 0.0f);
    Vec3 direction = ray.direction, tint = grey(alpha);
    if (any_lane(on_surface)) {
        Surface surface = surface_at(scene, ray, hit, on_surface);
        apply_normal_maps(scene, &surface, negate(ray.direction), on_surface);
        const Material material = material_at(scene, &surface, on_surface);
        direction = choose(on_surface, reflect(negate(ray.direction), surface.normal), direction);
        tint = choose(on_surface, material_color(&material, PARAMETER_COLOR), tint);
    }
    const Vec3 color = multiply(tint, environment_radiance(environment, map, direction));
    return (Vec4){color.x, color.y, color.z, alpha};
}
