#include "prepare/features.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "prepare/materials.hpp"
#include "shared/material.h"

namespace ibl {
namespace {

/// A texture multiplies the constant, so it changes any but 0.
bool needs_feature(const Material& material, Parameter parameter) {
    return !material.is_initial(parameter) || (parameter->initial != 0 && material.texture(parameter) != nullptr);
}

bool is_tilted_under_coat(const Material& material) {
    return material.number("clearcoat") > 0 &&
           (material.texture("normal") != nullptr || material.texture("bump") != nullptr);
}

bool has_deep_texture(const Material& material) {
    return std::ranges::any_of(material.textures(), [](const Material::Textured& textured) {
        const TextureImage& image = *textured.texture.image;
        return image.depth() != TexelDepth::byte || std::ranges::any_of(image.tiles(), [](const auto& tile) {
                   return tile.image->depth() != TexelDepth::byte;
               });
    });
}

bool has_tiles(const Material& material) {
    return std::ranges::any_of(material.textures(), [](const Material::Textured& textured) {
        return !textured.texture.image->tiles().empty();
    });
}

}  // namespace

Features features_of_materials(std::span<const Material> materials) {
    const auto any = [&](const auto& holds) { return std::ranges::any_of(materials, holds) ? 1 : 0; };
    const auto any_of_kind = [&](int kind) { return any([&](const Material& m) { return kind_of(m) == kind; }); };
    Features features{{"HAS_EVERYTHING", 0},
                      {"HAS_DOME", 0},
                      {"HAS_BACKDROP", 0},
                      {"HAS_TEXEL_PAGES", 0},
                      {"HAS_TEXTURES", any([](const Material& m) { return !m.textures().empty(); })},
                      {"HAS_UNLIT", any_of_kind(kernel::MATERIAL_UNLIT)},
                      {"HAS_COAT_NORMAL", any(is_tilted_under_coat)},
                      {"HAS_DEEP_TEXTURES", any(has_deep_texture)},
                      {"HAS_TILES", any(has_tiles)},
                      {"HAS_PBR", any_of_kind(kernel::MATERIAL_PBR)},
                      {"HAS_SMOOTH_GLASS", any_of_kind(kernel::MATERIAL_SMOOTH_GLASS)},
                      {"HAS_ROUGH_GLASS", any_of_kind(kernel::MATERIAL_ROUGH_GLASS)},
                      {"HAS_CATCHER", any_of_kind(kernel::MATERIAL_CATCHER)}};
    for (const ParameterRow& row : parameter_table) {
        const Parameter parameter(row);
        features["PARAMETER_" + upper_case(row.key)] = row.place;
        if (!row.feature.empty())
            features[std::string(row.feature)] |= any([&](const Material& m) { return needs_feature(m, parameter); });
    }
    int& rows = features["MATERIAL_ROWS"];
    for (const ParameterRow& row : parameter_table) {
        if (row.feature.empty() || features.at(std::string(row.feature)) != 0) rows = std::max(rows, row.place / 4 + 1);
    }
    return features;
}

void turn_on_everything(Features& features) {
    for (auto& [name, value] : features) {
        if (name.starts_with("HAS_")) value = 1;
    }
    features.at("MATERIAL_ROWS") = material_floats / 4;
}

Features features_of_geometry(const Geometry& geometry) {
    const bool has_meshes = !geometry.instances.list.empty();
    return {{"HAS_ELLIPSOIDS", !geometry.ellipsoids.empty()},
            {"HAS_TREE", has_meshes || !geometry.nodes.empty()},
            {"HAS_SHAPE_NODES", !geometry.nodes.empty()},
            {"HAS_MESHES", has_meshes}};
}

Features without_lighting(Features features) {
    for (const char* name :
         {"HAS_PBR", "HAS_ROUGH_GLASS", "HAS_AREA_LIGHTS", "HAS_PUNCTUAL_LIGHTS", "HAS_CATCHER", "HAS_CAUSTICS"})
        features.at(name) = 0;
    for (const ParameterRow& row : parameter_table) {
        const bool shapes_surface =
            row.feature == "HAS_CUTOUTS" || row.feature == "HAS_SINGLE_SIDES" || row.feature == "HAS_BUMP";
        if (!row.feature.empty() && !shapes_surface) features.at(std::string(row.feature)) = 0;
    }
    return features;
}

}  // namespace ibl
