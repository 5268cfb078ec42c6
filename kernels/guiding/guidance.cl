// How much effort a vertex gets: in proportion to what it can add to its pixel (Vorba and Křivánek, "Adjoint-Driven
// Russian Roulette and Splitting in Light Transport Simulation", 2016).
#pragma once
#include "guiding/cells.cl"
#include "guiding/splitting.cl"
#include "integrator/dimensions.cl"
#include "integrator/vertex.cl"

/// For light, and for noise, as large as the pixel. Half or twice as many are nearly as efficient.
#define BOUNCES_FOR_PIXEL 2.2f
#define SHADOW_RAYS_FOR_PIXEL 4.0f

/// A cell may be wrong, so nothing is ever given up.
#define LEAST_EFFORT 0.25f
/// Where the camera sees a surface, a spot of sun that is smaller than its cell must be clean too.
#define LEAST_RAYS_IN_VIEW 2.0f

typedef struct {
    Int place, cell;
    Mask is_wide;       ///< the cell's light says what the surface shows
    Float reflectance;  ///< of the path so far and of the surface, in their brightest channel
    Float bounced;      ///< the light that the camera is likely to get from the bounce
    Float guided;       ///< the probability that the guide picks that
    Float survival;
    Float shadow_rays;  ///< on average
    Int bin;            ///< of the bounce, once it is drawn
} Guidance;

INLINE bool is_learning(const Scene* scene) { return USES(scene, GUIDING) && scene->settings->guiding.is_learning; }

/// It may split the path. `pixel_light` is what the path's pixel is likely to show, and is negative until a surface
/// has set it.
REUSED Guidance guidance_at(const Scene* scene, Path* path, const Vertex* vertex, Float* pixel_light,
                            Branches* branches) {
    Guidance guidance = {place_of(&scene->settings->guiding, receiver_at(vertex))};
    guidance.cell = cell_of(scene->cell_of_place, guidance.place);
    const Vec4 light = gather_row((global const float4*)scene->cell_lights, guidance.cell);
    const Float bounced = light.x, steady = light.y, noise = light.z, guided = light.w;
    const Scattering scattering = bsdf_scattering(&vertex->bsdf);
    guidance.is_wide = scattering.wide_share > 0.3f;
    guidance.reflectance = largest(carried(path, scattering.albedo));
    guidance.bounced = luminance(carried(path, scattering.albedo)) * bounced;
    guidance.guided = guidance.is_wide ? guided * scattering.wide_share : 0.0f;

    *pixel_light = path->is_spread & (*pixel_light >= 0.0f) ? *pixel_light : guidance.reflectance * (bounced + steady);
    Float worth = guidance.reflectance / greater(*pixel_light, 1e-30f);
    const Float bounces = BOUNCES_FOR_PIXEL * worth * bounced;
    Mask splits = guidance.is_wide & path->is_spread & (bounces > 1.5f) & can_split(branches);
    // A branch meets its vertex anew, and must not be dimmed twice.
    if (USES(scene, ATTENUATION)) splits &= vertex->boundary.sides.near.ranks[0] == 0;
    if (!is_learning(scene) && any_lane(splits)) {
        const Float share = splits ? 1.0f / clamped(bounces, 2.0f, MOST_SPLITS / 2) : 1.0f;
        split(branches, path, vertex->hit, share, splits);
        worth *= share;
    }
    guidance.survival = path->is_spread ? clamped(BOUNCES_FOR_PIXEL * worth * bounced, LEAST_EFFORT, 1.0f) : 1.0f;

    const Float least = path->is_spread ? (Float)(is_learning(scene) ? 1.0f : LEAST_EFFORT) : LEAST_RAYS_IN_VIEW;
    const Float rays = greater(guidance.is_wide ? SHADOW_RAYS_FOR_PIXEL * worth * noise : 1.0f, least);
    guidance.shadow_rays = lesser(rays, scene->settings->guiding.most_shadow_rays);
    return guidance;
}
