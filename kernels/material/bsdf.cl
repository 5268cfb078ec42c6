// Sends each lane to its kind of material. HAS_PBR, HAS_COAT, HAS_SMOOTH_GLASS and HAS_ROUGH_GLASS leave the kinds
// that a scene lacks out of the build.
#pragma once
#include "geometry/surface.cl"
#include "material/diffuse.cl"
#include "material/glass.cl"
#include "material/mirror.cl"
#include "material/pbr.cl"

/// A material as seen from one direction.
typedef struct {
    Int kind;
    Vec3 view;
    Vec3 color;
    Glass glass;
    Pbr pbr;
} Bsdf;

enum { MATERIAL_COLOR_ROW, MATERIAL_LOBE_ROW, MATERIAL_EMISSION_ROW, MATERIAL_TRANSMISSION_ROW };

INLINE Vec4 material_row(global const Material* materials, Int material, int row) {
    return gather_row((global const float4*)materials + row, material * (int)(sizeof(Material) / sizeof(float4)));
}

/// Lanes that are not `wanted` get MATERIAL_NONE, which costs nothing further.
INLINE Bsdf bsdf_at(global const Material* materials, EnergyTables tables, Int material, Tints tints, Vec3 view,
                    Mask from_outside, Mask wanted) {
    const Vec4 color = material_row(materials, material, MATERIAL_COLOR_ROW);
    Bsdf bsdf = {.kind = wanted ? bits_as_int(color.w) : (Int)MATERIAL_NONE,
                 .view = view,
                 .color = multiply(xyz(color), tints.color)};
    if (!(HAS_PBR || HAS_SMOOTH_GLASS || HAS_ROUGH_GLASS) || !any_lane(bsdf.kind > MATERIAL_MIRROR)) return bsdf;

    const Vec4 lobes = material_row(materials, material, MATERIAL_LOBE_ROW);
    const Float roughness = lobes.x * tints.roughness, ior = lobes.y;
    bsdf.glass = (Glass){bsdf.color, from_outside ? ior : 1.0f / ior, ggx_alpha(roughness), (Float)1.0f};
    if (HAS_ROUGH_GLASS && any_lane(bsdf.kind == MATERIAL_ROUGH_GLASS)) {
        bsdf.glass.compensation = glass_compensation(tables, view.z, roughness, bsdf.glass.eta);
    }
    if (HAS_PBR && any_lane(bsdf.kind == MATERIAL_PBR)) {
        PbrParameters pbr = {bsdf.color, lobes.z * tints.metallic, roughness, ior, lobes.w * tints.clearcoat};
        if (HAS_COAT)
            pbr.clearcoat_roughness =
                material_row(materials, material, MATERIAL_EMISSION_ROW).w * tints.clearcoat_roughness;
        if (HAS_TRANSMISSION)
            pbr.transmission = material_row(materials, material, MATERIAL_TRANSMISSION_ROW).x * tints.transmission;
        bsdf.pbr = pbr_for_view(pbr, view, tables);
    }
    return bsdf;
}

/// Whether light from a chosen direction can be scattered at all.
INLINE Mask bsdf_is_rough(const Bsdf* bsdf) {
    return (bsdf->kind == MATERIAL_DIFFUSE) | (bsdf->kind >= MATERIAL_ROUGH_GLASS);
}

INLINE Mask bsdf_transmits(const Bsdf* bsdf) {
    const Mask thin_wall =
        HAS_TRANSMISSION ? (bsdf->kind == MATERIAL_PBR) & (bsdf->pbr.transmitted_odds > 0.0f) : NO_LANES;
    return thin_wall | (bsdf->kind == MATERIAL_ROUGH_GLASS);
}

INLINE Response bsdf_evaluate(const Bsdf* bsdf, Vec3 light) {
    Response response =
        choose_response(bsdf->kind == MATERIAL_DIFFUSE, diffuse_evaluate(bsdf->color, light), no_response());
    const Mask pbr = bsdf->kind == MATERIAL_PBR, glass = bsdf->kind == MATERIAL_ROUGH_GLASS;
    if (HAS_PBR && any_lane(pbr)) response = choose_response(pbr, pbr_evaluate(bsdf->pbr, bsdf->view, light), response);
    if (HAS_ROUGH_GLASS && any_lane(glass)) {
        response = choose_response(glass, rough_glass_evaluate(bsdf->glass, bsdf->view, light), response);
    }
    return response;
}

/// `choice` picks a lobe and `square` a direction in it.
INLINE Scattering bsdf_sample(const Bsdf* bsdf, Vec2 square, Float choice) {
    const Polar u = polar_from_square(square);
    const Vec3 view = bsdf->view;
    Scattering result = choose_scattering(bsdf->kind == MATERIAL_MIRROR, mirror_sample(bsdf->color, view),
                                          diffuse_sample(bsdf->color, u));
    const Mask pbr = bsdf->kind == MATERIAL_PBR;
    const Mask smooth = bsdf->kind == MATERIAL_SMOOTH_GLASS, rough = bsdf->kind == MATERIAL_ROUGH_GLASS;
    if (HAS_PBR && any_lane(pbr)) result = choose_scattering(pbr, pbr_sample(bsdf->pbr, view, u, choice), result);
    if (HAS_SMOOTH_GLASS && any_lane(smooth)) {
        result = choose_scattering(smooth, smooth_glass_sample(bsdf->glass, view, choice), result);
    }
    if (HAS_ROUGH_GLASS && any_lane(rough)) {
        result = choose_scattering(rough, rough_glass_sample(bsdf->glass, view, u, choice), result);
    }
    return result;
}
