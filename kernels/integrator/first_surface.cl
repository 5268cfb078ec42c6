// What a pixel's camera rays meet, for the extra layers and for the denoiser.
#pragma once
#include "environment/lookup.cl"
#include "integrator/travel.cl"
#include "material/polish.cl"

/// How many mirrors and glass surfaces the denoiser's guides look through.
#define MOST_GUIDE_BOUNCES 6

typedef struct {
    Vec3 albedo, normal;
} Sight;

/// The first surface's colour and normal, or zeros. A guide goes on through smooth surfaces, and shows the
/// map, since a denoiser blurs whatever detail its guides lack.
INLINE Sight sight_along(const Scene* scene, MapTexels map, Path* path, bool as_guide) {
    constant Environment* environment = &scene->settings->environment;
    Sight sight = {grey(0.0f), grey(0.0f)};
    Mask looking = ALL_LANES;
    for (int bounce = 0; any_lane(looking); ++bounce) {
        const Hit hit = next_hit(scene, path, looking);
        const Mask on_surface = looking & (hit.shape != NO_SHAPE) & (as_guide ? !is_catcher(scene, hit) : ALL_LANES);
        if (as_guide) {
            const Vec3 sky = environment_radiance(environment, map, direction_in_map(scene, path->ray, ALL_LANES));
            const Vec3 compressed = scale(multiply(path->throughput, sky), 1.0f / (1.0f + largest(sky)));
            sight.albedo = choose(looking & !on_surface & !map_is_hidden(scene, path), compressed, sight.albedo);
            // Glass that shows the background is not what lies beside it.
            if (HAS_BACKDROP && bounce > 0)
                sight.albedo =
                    choose(looking & !on_surface & path->sees_backdrop, scale(path->throughput, 0.5f), sight.albedo);
        }
        Vertex vertex;
        const Material material = arrive(scene, path, hit, on_surface, on_surface, &vertex);
        const Mask polished = on_surface & is_polished(&material);
        looking = as_guide && bounce < MOST_GUIDE_BOUNCES ? bsdf_is_smooth(&vertex.bsdf) | polished : NO_LANES;
        sight.albedo = choose(on_surface & !looking,
                              multiply(path->throughput, material_color(&material, PARAMETER_COLOR)), sight.albedo);
        sight.normal = choose(on_surface & !looking, vertex.surface.normal, sight.normal);
        const Float choice = pair_for(path, DIMENSION_LIGHT_AND_LOBE).y;
        const BsdfSample next = choose_bsdf_sample(
            polished, polished_sample(&material, vertex.bsdf.view, vertex.surface.from_outside, choice),
            bsdf_sample(&vertex.bsdf, vec2(0.0f, 0.0f), choice));
        path->ray = scattered_ray(&vertex, next.light);
        depart(path, &vertex, next.light, next.pdf);
        path->throughput = multiply(path->throughput, next.weight);
        path->bounces += 1;
    }
    return sight;
}
