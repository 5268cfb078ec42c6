// glTF's metallic-roughness material under a clear coat. Each layer passes on exactly the light that it does not
// reflect towards `view`, so none is lost or gained. docs/materials.md has the formulas.
#pragma once
#include "material/diffuse.cl"
#include "material/energy.cl"
#include "material/fresnel.cl"
#include "material/ggx.cl"

#define COAT_REFLECTANCE 0.04f

typedef struct {
    Vec3 color;
    Float metallic, roughness, ior, clearcoat, clearcoat_roughness, transmission;
} PbrParameters;

/// The lobes' weights for one view.
typedef struct {
    Vec3 diffuse;
    Vec3 head_on, grazing;  ///< the specular lobe's colour is head_on + grazing * Schlick's weight
    Vec3 transmitted;       ///< through a thin wall: the specular lobe, mirrored to the far side
    Float alpha;
    Float coat, coat_alpha;
    Float specular_odds, coat_odds, transmitted_odds;  ///< of being sampled; the diffuse lobe has the rest
} Pbr;

INLINE Float compensated_albedo(ReflectionEnergy energy, Float f0) {
    return lerp(energy.grazing, energy.total, f0) * (1.0f + f0 * energy.missing);
}

INLINE Pbr pbr_for_view(PbrParameters material, Vec3 view, EnergyTables tables) {
    Pbr pbr = {.alpha = ggx_alpha(material.roughness), .coat_alpha = ggx_alpha(material.clearcoat_roughness)};
    Float coat_albedo = 0.0f;
#if HAS_COAT
    const ReflectionEnergy coat = reflection_energy(tables, view.z, material.clearcoat_roughness);
    coat_albedo = material.clearcoat * compensated_albedo(coat, COAT_REFLECTANCE);
    pbr.coat = material.clearcoat * (1.0f + COAT_REFLECTANCE * coat.missing);
#endif
    const Float metal_share = (1.0f - coat_albedo) * material.metallic;
    const Float dielectric_share = (1.0f - coat_albedo) * (1.0f - material.metallic);

    // The metal and the dielectric share one lobe, since Schlick's Fresnel is linear in f0.
    const ReflectionEnergy energy = reflection_energy(tables, view.z, material.roughness);
    const Float f0 = head_on_reflectance(material.ior);
    const Vec3 metal = scale(add_scaled(grey(1.0f), material.color, energy.missing), metal_share);
    const Float dielectric = (1.0f + f0 * energy.missing) * dielectric_share;
    pbr.head_on = add(multiply(metal, material.color), grey(dielectric * f0));
    pbr.grazing = subtract(add(metal, grey(dielectric)), pbr.head_on);
    pbr.diffuse = scale(material.color, dielectric_share * greater(1.0f - compensated_albedo(energy, f0), 0.0f));

    // A faint reflection of a bright light is still most of a pixel's noise, so reflections get more than their share.
    const Float favour = 3.0f;
    const Float coat_weight = favour * coat_albedo;
    const Float specular_weight =
        favour * largest(add_scaled(scale(pbr.head_on, energy.total), pbr.grazing, energy.grazing));
    const Float per_weight = 1.0f / greater(coat_weight + specular_weight + largest(pbr.diffuse), FLT_MIN);
    pbr.specular_odds = specular_weight * per_weight;
    pbr.coat_odds = coat_weight * per_weight;
#if HAS_TRANSMISSION
    pbr.transmitted_odds = largest(pbr.diffuse) * material.transmission * per_weight;
    pbr.transmitted = scale(pbr.diffuse, material.transmission * (1.0f + energy.missing));
    pbr.diffuse = scale(pbr.diffuse, 1.0f - material.transmission);
#endif
    return pbr;
}

INLINE Vec3 mirrored_where(Mask mask, Vec3 w) { return vec3(w.x, w.y, mask ? -w.z : w.z); }

INLINE Response pbr_evaluate(Pbr pbr, Vec3 view, Vec3 light) {
    const Mask through = HAS_TRANSMISSION ? light.z < 0.0f : NO_LANES;
    light = mirrored_where(through, light);
    Response response = diffuse_evaluate(pbr.diffuse, light);
    response.density *= greater(1.0f - pbr.specular_odds - pbr.coat_odds - pbr.transmitted_odds, 0.0f);

    const Vec3 facet = normalized(add(view, light));
    const Float schlick = schlick_weight(dot3(view, facet));
    const Float specular = ggx_reflection_density(pbr.alpha, view, facet);
    const Float unshadowed = specular * ggx_unshadowed(pbr.alpha, view, light);
    response.value = add_scaled(response.value, add_scaled(pbr.head_on, pbr.grazing, schlick), unshadowed);
    response.density += specular * pbr.specular_odds;
#if HAS_COAT
    const Float coat = ggx_reflection_density(pbr.coat_alpha, view, facet);
    const Float coat_color = pbr.coat * lerp(COAT_REFLECTANCE, 1.0f, schlick);
    response.value = add(response.value, grey(coat_color * coat * ggx_unshadowed(pbr.coat_alpha, view, light)));
    response.density += coat * pbr.coat_odds;
#endif
    response = choose_response(through, (Response){scale(pbr.transmitted, unshadowed), specular * pbr.transmitted_odds},
                               response);
    return choose_response(light.z > 0.0f, response, no_response());
}

/// Samples one lobe and weighs the direction by them all.
INLINE Scattering pbr_sample(Pbr pbr, Vec3 view, Polar u, Float choice) {
    const Float alpha = choice < pbr.coat_odds ? pbr.coat_alpha : pbr.alpha;
    const Vec3 glossy = reflect(view, ggx_sample_facet(alpha, view, u));
    const Float reflected_odds = pbr.coat_odds + pbr.specular_odds;
    const Mask through =
        HAS_TRANSMISSION ? (choice >= reflected_odds) & (choice < reflected_odds + pbr.transmitted_odds) : NO_LANES;
    const Vec3 above = choose((choice < reflected_odds) | through, glossy, cosine_hemisphere(u));
    const Vec3 light = mirrored_where(through, above);
    // A direction that a facet sends under the surface is lost; it must not pass for one of the other side's.
    return scattering_towards(light, choose_response(above.z > 0.0f, pbr_evaluate(pbr, view, light), no_response()));
}
