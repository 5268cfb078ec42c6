// What a pixel's camera rays meet, for the extra layers and for the denoiser.
#pragma once
#include "integrator/path_state.cl"
#include "light/environment.cl"

/// How many mirrors and glass surfaces the denoiser's guides look through.
#define MOST_GUIDE_BOUNCES 6

typedef struct {
    Vec3 albedo, normal;
} Look;

/// The first surface's colour and normal, or zeros. A guide goes on through perfectly smooth surfaces, and shows the
/// map, since a denoiser blurs whatever detail its guides lack.
INLINE Look look_along(const Scene* scene, MapTexels map, Path* path, bool as_guide) {
    constant Environment* environment = &scene->settings->environment;
    Look look = {grey(0.0f), grey(0.0f)};
    Mask looking = ALL_LANES;
    for (int bounce = 0; any_lane(looking); ++bounce) {
        path->ray.dice = roll_dice(path, DIMENSION_DICE);
        const Hit hit = nearest_hit(&scene->shapes, path->ray, looking);
        const Mask on_surface = looking & (hit.shape != NO_SHAPE) & (as_guide ? !is_catcher(scene, hit) : ALL_LANES);
        if (as_guide) {
            const Vec3 sky = environment_radiance(environment, map, path->ray.direction);
            const Vec3 compressed = scale(multiply(path->throughput, sky), 1.0f / (1.0f + largest(sky)));
            look.albedo = choose(looking & !on_surface & !map_is_hidden(scene, path), compressed, look.albedo);
        }
        Vertex vertex;
        begin_vertex(scene, path->ray, hit, on_surface, on_surface, &vertex);
        looking = as_guide && bounce < MOST_GUIDE_BOUNCES ? on_surface & !bsdf_is_rough(&vertex.bsdf) : NO_LANES;
        look.albedo = choose(on_surface & !looking, multiply(path->throughput, vertex.bsdf.color), look.albedo);
        look.normal = choose(on_surface & !looking, vertex.surface.normal, look.normal);
        const Scattering next = bsdf_sample(&vertex.bsdf, vec2(0.0f, 0.0f), pair_for(path, DIMENSION_LIGHT_AND_LOBE).y);
        path->ray = scattered_ray(&vertex, next.light);
        path->throughput = multiply(path->throughput, next.weight);
        path->bounces += 1;
    }
    return look;
}
