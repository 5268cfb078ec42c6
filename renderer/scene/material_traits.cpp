#include "scene/material_traits.hpp"

#include <algorithm>
#include <cmath>

#include "shared/material.h"

namespace ibl {
namespace {

/// A texture multiplies the constant, so it changes any but 0.
bool is_in_use(const Material& material, Parameter parameter) {
    return !material.is_initial(parameter) || (parameter->initial != 0 && material.texture(parameter) != nullptr);
}

bool is_tilted_under_coat(const Material& material) {
    return material.number("clearcoat") > 0 &&
           (material.texture("normal") != nullptr || material.texture("bump") != nullptr);
}

bool is_deep(const Material::Textured& textured) {
    const TextureImage& image = *textured.texture.image;
    return image.depth() != TexelDepth::byte ||
           std::ranges::any_of(image.tiles(), [](const auto& tile) { return tile.image->depth() != TexelDepth::byte; });
}

bool is_tiled(const Material::Textured& textured) { return !textured.texture.image->tiles().empty(); }

/// What the table of parameters cannot say.
bool needs_by_rule(const Material& material, Feature feature) {
    switch (feature) {
    case Feature::TEXTURES:
        return !material.textures().empty();
    case Feature::DEEP_TEXTURES:
        return std::ranges::any_of(material.textures(), is_deep);
    case Feature::TILES:
        return std::ranges::any_of(material.textures(), is_tiled);
    case Feature::COAT_NORMAL:
        return is_tilted_under_coat(material);
    case Feature::CLEAR_WALLS:
        return material.number("transmission") > 0 && material.number("solid") == 0 &&
               (material.number("roughness") < LEAST_ROUGH || material.texture("roughness") != nullptr ||
                material.number("glossiness") > 0);
    case Feature::UNLIT:
        return kind_of(material) == kernel::MATERIAL_UNLIT;
    case Feature::SMOOTH_GLASS:
        return kind_of(material) == kernel::MATERIAL_SMOOTH_GLASS;
    case Feature::ROUGH_GLASS:
        return kind_of(material) == kernel::MATERIAL_ROUGH_GLASS;
    case Feature::PBR:
        return kind_of(material) == kernel::MATERIAL_PBR;
    case Feature::CATCHER:
        return catches_shadows(material);
    default:
        return false;
    }
}

/// Whether any light meets the facets of pbr's base.
bool has_facets(const Material& material) {
    return std::ranges::any_of(std::to_array<Parameter>({"specular", "metallic", "transmission", "iridescence"}),
                               [&](Parameter share) { return material.number(share) > 0; });
}

}  // namespace

int kind_of(const Material& material) {
    if (material.type() == MaterialType::diffuse) return kernel::MATERIAL_DIFFUSE;
    if (material.type() == MaterialType::unlit) return kernel::MATERIAL_UNLIT;
    if (material.type() == MaterialType::mirror) return kernel::MATERIAL_MIRROR;
    if (material.type() == MaterialType::shadow_catcher) return kernel::MATERIAL_CATCHER;
    if (material.type() == MaterialType::pbr) return kernel::MATERIAL_PBR;
    // Either blurs by less than a hundredth of a degree, and leaves the rough formulas no digits to work with.
    const bool like_outside = std::abs(material.number("ior") - 1) < 1e-3F && material.is_initial("priority");
    const bool smooth = material.number("roughness") < LEAST_ROUGH || like_outside;
    return smooth ? kernel::MATERIAL_SMOOTH_GLASS : kernel::MATERIAL_ROUGH_GLASS;
}

bool needs(const Material& material, Feature feature) {
    if (feature == Feature::SUBSURFACE) return material.number("subsurface") > 0;  // a volume has a size too
    return needs_by_rule(material, feature) || std::ranges::any_of(parameter_table, [&](const ParameterRow& row) {
               return row.feature == feature && is_in_use(material, row);
           });
}

bool is_hidden(const Material& material) { return !material.is_initial("hidden"); }

bool emits(const Material& material) { return !material.is_initial("emission"); }

bool catches_shadows(const Material& material) { return material.type() == MaterialType::shadow_catcher; }

bool has_holes(const Material& material) { return !material.is_initial("alpha_mode"); }

bool is_clear(const Material& material) {
    return material.type() == MaterialType::glass || material.number("transmission") > 0;
}

bool is_opaque(const Material& material) {
    return !is_clear(material) && !has_holes(material) && material.number("diffuse_transmission") == 0;
}

bool bounds_a_volume(const Material& material) {
    return material.type() == MaterialType::glass || material.number("solid") != 0 || scatters_inside(material);
}

bool scatters_inside(const Material& material) { return !material.is_initial("scatter_color"); }

bool is_bare_volume(const Material& material) {
    return scatters_inside(material) && material.type() == MaterialType::pbr && material.number("solid") == 0;
}

bool casts_caustics(const Material& material) {
    if (has_holes(material) && material.number("alpha") == 0) return false;
    constexpr float glossy = 0.45F;
    const auto is_glossy = [&](Parameter roughness) {
        return material.number(roughness) < glossy || material.texture(roughness) != nullptr;
    };
    switch (material.type()) {
    case MaterialType::mirror:
    case MaterialType::glass:
        return true;
    case MaterialType::pbr:
        if (material.number("solid") != 0 && material.number("transmission") > 0) return true;
        return (has_facets(material) && (is_glossy("roughness") || material.number("glossiness") > 0)) ||
               (material.number("clearcoat") > 0 && is_glossy("clearcoat_roughness"));
    default:
        return false;
    }
}

}  // namespace ibl
