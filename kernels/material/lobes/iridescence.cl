// The share of the base's facets that a thin film covers, over the metal and over the dielectric. What the film on the
// dielectric does not reflect, by its brightest channel, goes past the specular lobe to those below.
#pragma once
#include "material/lobes/anisotropy.cl"
#include "material/lobes/specular_color.cl"
#include "material/thin_film.cl"

typedef struct {
    Facets facets;
    Float ior, thickness;
    Vec3 on_metal, on_dielectric;  ///< the film's lower faces
    Vec3 metal, dielectric;        ///< their weights
    Vec3 albedo;
} Iridescence;

/// The reflectance of all the facets in view.
typedef struct {
    Vec3 metal, dielectric;
} FilmMeans;

INLINE Vec3 corrected_mean(Vec3 sum, Float total, Float shortfall) {
    const Vec3 mean = blend(scale(sum, 1.0f / total), grey(1.0f), shortfall);
    return vec3(greater(mean.x, 0.0f), greater(mean.y, 0.0f), greater(mean.z, 0.0f));
}

/// No table can hold this. The film differs little and smoothly from Schlick's curve, whose mean the tables have, so a
/// few facets on a spiral are enough for the difference.
INLINE FilmMeans film_means(const Iridescence* lobe, Vec3 view, ReflectionEnergy energy) {
    enum { FACETS = 8 };
    const Vec2 alpha = lobe->facets.alpha;
    if (lobe->facets.may_stretch) view = swap_axes(lobe->facets.grain, view);
    Vec3 metal = grey(0.0f), dielectric = grey(0.0f);
    Float total = FLT_MIN, schlick = 0.0f;
#pragma unroll 1
    for (int i = 0; i < FACETS; ++i) {
        const Polar point = polar_from_square(vec2(0.381966f * i, (i + 0.5f) / FACETS));
        const Vec3 facet = stretched_sample_facet(alpha, view, point), light = reflect(view, facet);
        const Float weight = light.z > 0.0f ? stretched_unshadowed(alpha, view, light) : 0.0f;
        const Fringes fringes = fringes_at(lobe->ior, lobe->thickness, dot3(view, facet));
        metal = add_scaled(metal, film_reflectance(fringes, lobe->on_metal), weight);
        dielectric = add_scaled(dielectric, film_reflectance(fringes, lobe->on_dielectric), weight);
        schlick += weight * schlick_weight(dot3(view, facet));
        total += weight;
    }
    const Float shortfall = energy.grazing / energy.total - schlick / total;
    return (FilmMeans){corrected_mean(metal, total, shortfall), corrected_mean(dielectric, total, shortfall)};
}

/// A model's texture runs from a least thickness, not from 0.
INLINE Float film_thickness(const Material* material) {
    return lerp(material_constant(material, PARAMETER_IRIDESCENCE_LEAST_THICKNESS),
                material_constant(material, PARAMETER_IRIDESCENCE_THICKNESS),
                material->factors[PARAMETER_IRIDESCENCE_THICKNESS]);
}

INLINE Iridescence iridescence_begin(const Material* material, Layers* layers) {
    const Float share = layers->left * material_number(material, PARAMETER_IRIDESCENCE);
    const Float metallic = material_number(material, PARAMETER_METALLIC);
    const Float ior = greater(material_number(material, PARAMETER_IRIDESCENCE_IOR), 1.0f);
    Iridescence lobe = {facets_of(material), ior, film_thickness(material),
                        lower_face(ior, material_color(material, PARAMETER_COLOR)),
                        lower_face(ior, scale(tinted_reflectance(material), specular_strength(material)))};
    const ReflectionEnergy energy = facets_energy(material, layers);
    FilmMeans means = {grey(0.0f), grey(0.0f)};
    if (any_lane(share > 0.0f)) means = film_means(&lobe, layers->view, energy);

    const Float dielectric_share = share * (1.0f - metallic);
    lobe.metal = scale(add_scaled(grey(1.0f), means.metal, energy.missing), share * metallic);
    lobe.dielectric = scale(add_scaled(grey(1.0f), means.dielectric, energy.missing), dielectric_share);
    const Vec3 of_dielectric = scale(multiply(lobe.dielectric, means.dielectric), energy.total);
    lobe.albedo = add_scaled(of_dielectric, multiply(lobe.metal, means.metal), energy.total);
    layers->left -= share;
    layers->under_film = greater(dielectric_share - largest(of_dielectric), 0.0f);
    return lobe;
}

INLINE LobeTraits iridescence_traits(Iridescence lobe) {
    // A film may reflect nothing at the few facets that were asked, and something at others.
    const Vec3 least = scale(add(lobe.metal, lobe.dielectric), 1e-3f);
    return (LobeTraits){LOBE_HIGHLIGHT, add(lobe.albedo, least), lobe.facets.alpha.y};
}

INLINE BsdfEval iridescence_evaluate(Iridescence lobe, Vec3 view, Vec3 light) {
    const Reflection reflection = facets_reflection(lobe.facets, view, light);
    const Fringes fringes = fringes_at(lobe.ior, lobe.thickness, safe_sqrt(0.5f + 0.5f * dot3(view, light)));
    const Vec3 color = add(multiply(lobe.metal, film_reflectance(fringes, lobe.on_metal)),
                           multiply(lobe.dielectric, film_reflectance(fringes, lobe.on_dielectric)));
    return only_where(light.z > 0.0f, (BsdfEval){scale(color, reflection.value), reflection.pdf});
}

INLINE LobeSample iridescence_sample(Iridescence lobe, Vec3 view, LobeRandom random) {
    return facets_sample(lobe.facets, view, random);
}
