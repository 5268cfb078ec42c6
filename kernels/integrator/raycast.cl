// One ray and one lookup: every surface is a tinted mirror that sees only the map.
#pragma once
#include "integrator/scene.cl"
#include "light/environment.cl"

/// Premultiplied RGBA.
INLINE Vec4 raycast(const Scene* scene, MapTexels map, Ray ray) {
    constant Environment* environment = &scene->settings->environment;
    const Hit hit = nearest_hit(&scene->shapes, ray, ALL_LANES);
    // There are no shadows here, so a shadow catcher shows nothing.
    const Mask on_surface = (hit.shape != NO_SHAPE) & !is_catcher(scene, hit);
    const Float alpha = on_surface ? (Float)1.0f : (Float)(environment->visible ? 1.0f : 0.0f);
    Vec3 direction = ray.direction, tint = grey(alpha);
    if (any_lane(on_surface)) {
        const Surface surface = surface_at(&scene->shapes, ray, hit, on_surface);
        const Vec3 own_color = xyz(material_row(scene->materials, material_of(scene, hit), MATERIAL_COLOR_ROW));
        direction = choose(on_surface, reflect(negate(ray.direction), surface.normal), direction);
        tint = choose(on_surface, multiply(own_color, surface.tints.color), tint);
    }
    const Vec3 color = multiply(tint, environment_radiance(environment, map, direction));
    return (Vec4){color.x, color.y, color.z, alpha};
}
