// The walker that finds what a pixel shows, for the layers and for the denoiser. The denoiser's guides go on through
// smooth surfaces, and show the map, since it blurs whatever detail they lack.
#pragma once
#include "environment/dome.cl"
#include "environment/lookup.cl"
#include "integrator/step.cl"
#include "material/polish.cl"

/// How many mirrors and glass surfaces a guide looks through.
#define MOST_GUIDE_BOUNCES 6

typedef struct {
    bool is_guide;
    Vec3 albedo, normal;  ///< zeros where there is no surface
    Vec3 finish;          ///< the roughness, the metalness, and 1 for an object
    Mask looks_on;
} SurfaceWalker;

/// Whether little can be seen through a volume, for all that it scatters.
INLINE Mask is_milky(const Scene* scene, const Material* material) {
    if (!USES(scene, SCATTERING)) return NO_LANES;
    return (smallest(extinction_of_volume(material)) * material_constant(material, PARAMETER_BODY_SIZE) > 6.0f) &
           (largest(material_color(material, PARAMETER_SCATTER_COLOR)) > 0.0f);
}

/// As the `pbr` that is most like it has them.
INLINE Vec3 finish_of(const Material* material) {
    const Int kind = material_kind(material);
    const Mask is_mirror = kind == MATERIAL_MIRROR, is_catcher = kind == MATERIAL_CATCHER;
    const Float roughness =
        (kind == MATERIAL_DIFFUSE) | (kind == MATERIAL_UNLIT) ? 1.0f : material_number(material, PARAMETER_ROUGHNESS);
    const Float metallic = kind == MATERIAL_PBR ? material_number(material, PARAMETER_METALLIC) : 0.0f;
    return choose(is_catcher, grey(0.0f), vec3(is_mirror ? 0.0f : roughness, is_mirror ? 1.0f : metallic, 1.0f));
}

INLINE Mask surface_on_hit(const Scene* scene, MapTexels map, SurfaceWalker* walker, Path* path, Hit hit, Mask lanes) {
    if (!walker->is_guide) return lanes & (hit.shape != NO_SHAPE);
    const Mask escaped = lanes & ((hit.shape == NO_SHAPE) | is_catcher(scene, hit));
    const Vec3 sky = sharp_radiance(scene, map, direction_in_map(scene, path->ray, ALL_LANES));
    const Vec3 compressed = scale(carried(path, sky), 1.0f / (1.0f + largest(sky)));
    walker->albedo = choose(escaped & !map_is_hidden(scene, path), compressed, walker->albedo);
    // Glass that shows the backdrop is not what lies beside it.
    if (USES(scene, BACKDROP))
        walker->albedo =
            choose(escaped & path->sees_backdrop & !is_first_ray(path), scale(path->throughput, 0.5f), walker->albedo);
    return lanes & !escaped;
}

INLINE BsdfSample surface_on_vertex(const Scene* scene, MapTexels map, SurfaceWalker* walker, Path* path,
                                    const Vertex* vertex, Mask lanes) {
    const Material* material = vertex->material;
    const Mask polished = vertex->scatters & is_polished(material);
    const Mask milky = is_milky(scene, material);
    walker->looks_on = (bsdf_is_smooth(&vertex->bsdf) | polished) & !milky;
    Vec3 color = material_color(material, PARAMETER_COLOR);
    if (USES(scene, SCATTERING))
        color = choose(milky, multiply(color, material_color(material, PARAMETER_SCATTER_COLOR)), color);
    const Mask found = lanes & !walker->looks_on;
    walker->albedo = choose(found, carried(path, color), walker->albedo);
    walker->normal = choose(found, vertex->surface.normal, walker->normal);
    walker->finish = choose(found, finish_of(material), walker->finish);
    const Float choice = lobe_choice(path);
    return choose_bsdf_sample(polished,
                              polished_sample(material, vertex->bsdf.view, vertex->surface.from_outside, choice),
                              bsdf_sample(&vertex->bsdf, vec2(0.0f, 0.0f), choice));
}

INLINE Mask surface_goes_on(const Scene* scene, SurfaceWalker* walker, Path* path, Mask lanes) {
    return lanes & walker->looks_on;
}

DEFINE_WALK(surface, SurfaceWalker, false)
