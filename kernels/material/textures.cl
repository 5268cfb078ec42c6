// A material's textures, one lane at a time.
#pragma once
#include "geometry/coordinates.cl"
#include "material/parameters.cl"
#include "texture/image.cl"

INLINE int material_rows(const Scene* scene) { return HAS_EVERYTHING ? scene->settings->material_rows : MATERIAL_ROWS; }

INLINE Material numbered_material(const Scene* scene, Int number) {
    return plain_material(scene->materials, number * material_rows(scene), scene->features);
}

/// Lanes that hit nothing get the first shape's.
INLINE Material material_of(const Scene* scene, Int shape) {
    return numbered_material(scene, gather_int(scene->shape_materials, max(shape, (Int)0)));
}

/// For one lane: a material's floats, by their places.
INLINE global const float* constants_of(const Scene* scene, int shape) {
    return (global const float*)(scene->materials + scene->shape_materials[shape] * material_rows(scene));
}

/// Null if the material has none.
INLINE global const Texture* first_texture(const Scene* scene, global const float* constants) {
    const int first = as_int(constants[PLACE_OF_TEXTURES]);
    return USES(scene, TEXTURES) && first >= 0 ? scene->textures + first : 0;
}

INLINE global const Texture* next_texture(global const Texture* texture) {
    return texture->flags & TEXTURE_LAST ? 0 : texture + 1;
}

INLINE int4 places_of(global const Texture* texture) { return *(global const int4*)texture->places; }

/// That of a parameter, or null.
INLINE global const Texture* texture_for(const Scene* scene, global const float* constants, int place) {
    global const Texture* texture = first_texture(scene, constants);
    while (texture && bits_of_four(places_of(texture) == place) == 0) texture = next_texture(texture);
    return texture;
}

INLINE Texels texels_of(const Scene* scene) {
#if HAS_TEXEL_PAGES
#define AS_PAGE_OF_SCENE(Element, name) scene->name,
    const Texels pages = {USES(scene, TEXEL_PAGES), scene->texels, FURTHER_TEXEL_PAGES(AS_PAGE_OF_SCENE)};
    return pages;
#else
    return scene->texels;
#endif
}

REUSED float4 texture_at(const Scene* scene, global const Texture* texture, ShapePoint where) {
    return texture_lookup(texels_of(scene), texture, uv_at(scene, where, texture->uv_set));
}

/// What a number's texture multiplies it by; 1 without one.
INLINE float texture_number(const Scene* scene, global const float* constants, int place, ShapePoint where) {
    global const Texture* texture = texture_for(scene, constants, place);
    if (!texture) return 1.0f;
    return component(texture_at(scene, texture, where), lowest_bit(bits_of_four(places_of(texture) == place)));
}

INLINE Mask is_catcher(const Scene* scene, Hit hit) {
    const Material material = material_of(scene, hit.shape);
    return material_kind(&material) == MATERIAL_CATCHER;
}

/// A rectangle shines only from its front.
INLINE Mask emits_to_side(const Scene* scene, Int shape, Mask is_front) {
    if (!USES(scene, FRONT_EMISSION)) return ALL_LANES;
    const Material material = material_of(scene, shape);
    return is_front | (material_constant(&material, PARAMETER_EMITS_FORWARDS) == 0.0f);
}

/// The radiance that the hits of `lanes` give off. `point` is for those that are on no mesh.
REUSED Vec3 emission_at(const Scene* scene, Hit hit, SurfacePoint point, Mask lanes) {
    const Material material = material_of(scene, hit.shape);
    Vec3 emission = material_color(&material, PARAMETER_EMISSION);
#if HAS_TEXTURES
    FOR_EACH_LANE(lane, lanes & (largest(emission) > 0.0f)) {
        global const Texture* texture =
            texture_for(scene, constants_of(scene, LANE(int, hit.shape, lane)), PARAMETER_EMISSION);
        if (texture)
            set_lane(&emission, lane,
                     lane_of(emission, lane) * texture_at(scene, texture, point_of_hit(scene, hit, point, lane)).xyz);
    }
#endif
    return emission;
}
