// A shadow catcher stands for ground that the map already shows, so all it adds is the shadow.
#pragma once
#include "environment/dome.cl"
#include "integrator/backdrop.cl"
#include "integrator/dimensions.cl"
#include "light/map.cl"
#include "math/table.cl"
#include "sampling/mis.cl"

/// The luminance that the map would give a surface with nothing in the way, before its intensity.
INLINE Float open_irradiance(const Scene* scene, Vec3 normal) {
    const Vec2 uv = environment_uv(&scene->settings->environment, normal);
    return table_bilinear(scene->irradiance, 0, IRRADIANCE_COLUMNS,
                          between_nodes(uv.x >= 1.0f ? uv.x - 1.0f : uv.x, IRRADIANCE_COLUMNS),
                          between_nodes(uv.y, IRRADIANCE_ROWS));
}

/// How far a point is from the edge of the picture, across the view, less the width of the pixel filter.
INLINE Float distance_from_edge(constant Camera* camera, Vec3 position) {
    const Vec3 offset = subtract(position, broadcast(camera->position));
    const Float pixel =
        camera->pixel_size *
        (camera->projection == PROJECTION_ORTHOGRAPHIC ? (Float)1.0f : dot3(offset, broadcast(camera->forward)));
    const Float across = (0.5f * camera->width - 2.5f) * pixel - magnitude(dot3(offset, broadcast(camera->right)));
    const Float down = (0.5f * camera->height - 2.5f) * pixel - magnitude(dot3(offset, broadcast(camera->up)));
    // The lesser of the two would leave a crease towards each corner.
    return lesser(across, down) > 0.0f ? across * down / (across + down) : 0.0f;
}

/// Things that are further away cast no shadow. Towards the edge of a product shot that leaves only the contact shadow.
INLINE Float shadow_reach(const Scene* scene, const Material* material, Vec3 position) {
    constant Camera* camera = &scene->settings->camera;
    const Float fade = material_constant(material, PARAMETER_FADE), reach = fade > 0.0f ? fade : FAR_AWAY;
    if (camera->projection == PROJECTION_PANORAMA) return reach;
    const Float room = greater(6.0f * distance_from_edge(camera, position), 1e-30f);
    return material_constant(material, PARAMETER_FADES_AT_EDGE) > 0.0f ? 1.0f / (1.0f / reach + 1.0f / room) : reach;
}

/// An estimate of the share of the map's direct light that objects take. Only what they block is sampled, and the whole
/// comes from a table: so it is exactly 0 in the open, and no ratio of two estimates biases it. It may exceed 1.
INLINE Float shadow_share(const Scene* scene, MapTexels map, const Path* path, const Vertex* vertex, Float reach,
                          Mask lanes) {
    constant Environment* environment = &scene->settings->environment;
    const Receiver receiver = {&vertex->surface, NO_LANES};
    const LightRandom random = {pair_for(path, DIMENSION_LIGHT_AND_LOBE).x, bits_for(path, DIMENSION_JITTER)};
    const LightSample sample = map_sample(scene, map, receiver, random, lanes);
    const Vec3 diffuse =
        from_frame(vertex->frame, cosine_hemisphere(polar_from_square(pair_for(path, DIMENSION_DIRECTION))));
    Float taken = 0.0f;
#pragma unroll 1
    for (int by_light = 0; by_light < 2; ++by_light) {
        const Vec3 direction = by_light ? sample.ray.direction : diffuse;
        const Float cosine = dot3(direction, vertex->surface.normal);
        const Ray ray =
            leave_surface(&vertex->surface, direction, NO_LANES, alpha_seed_for(path, DIMENSION_SHADOW_ALPHA));
        Mask shaded = lanes & (cosine > 0.0f);
        const Hit hit = nearest_hit(scene, ray, shaded);
        // What one catcher takes from another is in the photograph already.
        shaded &= (hit.shape != NO_SHAPE) & !is_catcher(scene, hit);
        if (!any_lane(shaded)) continue;
        const Arrival arrival = {ray, .facing_weight = map_facing(scene, receiver).weight,
                                 .texel = random_texel(environment, diffuse, bits_for(path, DIMENSION_BLUR))};
        const Vec3 radiance = by_light ? sample.radiance : texel_light(environment, map, arrival.texel).radiance;
        const Float share =
            balance_heuristic(cosine * (1.0f / PI), by_light ? sample.pdf : map_pdf(scene, map, arrival));
        const Float weight = by_light ? (1.0f - share) * cosine * sample.solid_angle : share * PI;
        const Float nearness = HAS_SHADOW_FADE ? square(1.0f - square(lesser(hit.distance / reach, 1.0f))) : 1.0f;
        taken += shaded ? luminance(radiance) * weight * nearness : 0.0f;
    }
    const Float open = open_irradiance(scene, vertex->surface.normal) * environment->intensity;
    return open > 0.0f ? taken / open : 0.0f;
}

/// Ends the paths of `lanes` in the map behind the catcher, darkened; or, where the map is hidden, in the shadow's
/// alpha.
INLINE void catch_shadow(const Scene* scene, MapTexels map, Path* path, const Vertex* vertex, Mask lanes) {
    const Material* material = vertex->material;
    constant Environment* environment = &scene->settings->environment;
    const Float reach = HAS_SHADOW_FADE ? shadow_reach(scene, material, vertex->surface.position) : FAR_AWAY;
    const Float strength = HAS_SHADOW_FADE ? material_number(material, PARAMETER_STRENGTH) : 1.0f;
    const Float shadow = shadow_share(scene, map, path, vertex, reach, lanes) * strength;
    const Mask hidden = map_is_hidden(scene, path);
    end_in_backdrop(scene, path, lanes & hidden, shadow);
    // Shadow rays stop at a catcher, so only this ray can bring that light, and its MIS weight is 1.
    const Vec3 behind = environment_radiance(environment, map, direction_in_map(scene, path->ray, !path->is_spread));
    add_light(path, lanes & !hidden, LIGHT_MAP, carried(path, scale(behind, 1.0f - shadow)));
}
