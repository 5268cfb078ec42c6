#include "job/export/materials.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "scene/material_traits.hpp"

namespace ibl::exporting {
namespace {

/// glTF has one kind of material.
Material as_pbr(Material material) {
    const MaterialType type = material.type();
    if (type == MaterialType::diffuse || type == MaterialType::unlit)
        material.set("roughness", 1).set("specular", type == MaterialType::diffuse ? 0 : 1);
    if (type == MaterialType::mirror) material.set("metallic", 1).set("roughness", 0);
    if (type == MaterialType::glass) material.set("transmission", 1).set("solid", 1);
    return material;
}

void write_core(const Material& material, TextureWriter& textures, Json& json) {
    const auto mode = static_cast<AlphaMode>(material.number("alpha_mode"));
    Json& pbr = json["pbrMetallicRoughness"];
    pbr = {{"baseColorFactor", list_of(glm::vec4(material.color("color"), material.number("alpha")))},
           {"metallicFactor", material.number("metallic")},
           {"roughnessFactor", material.number("roughness")}};
    textures.attach(material, {{"color"}, {"alpha", 3}}, pbr, "baseColorTexture");
    textures.attach(material, {{"roughness", 1}, {"glossiness", 1}, {"metallic", 2}}, pbr, "metallicRoughnessTexture");
    textures.attach(material, {{"normal"}}, json, "normalTexture");
    if (json.contains("normalTexture")) json["normalTexture"]["scale"] = material.number("normal");
    json["doubleSided"] =
        material.number("single_sided") == 0 && material.number("emits_forwards") == 0 && !bounds_a_volume(material);
    if (mode != AlphaMode::opaque) json["alphaMode"] = mode == AlphaMode::mask ? "MASK" : "BLEND";
    if (mode == AlphaMode::mask) json["alphaCutoff"] = material.number("alpha_cutoff");
}

void write_emission(const Material& material, Glb& glb, TextureWriter& textures, Json& json) {
    if (!emits(material)) return;
    const Color emission = material.color("emission");
    const float strength = std::max({emission.r, emission.g, emission.b, 1.0F});
    json["emissiveFactor"] = list_of(emission / strength);
    if (strength > 1) glb.extension(json, "KHR_materials_emissive_strength")["emissiveStrength"] = strength;
    textures.attach(material, {{"emission"}}, json, "emissiveTexture");
}

/// Those that the table of parameters describes. One whose features are all at rest is left out.
void write_layers(const Material& material, Glb& glb, TextureWriter& textures, Json& json) {
    for (const ParameterRow& row : parameter_table) {
        const auto is_in_use = [&](const ParameterRow& other) {
            return other.gltf.extension == row.gltf.extension && other.feature &&
                   (!material.is_initial(other) || material.texture(other) != nullptr);
        };
        if (row.gltf.extension.empty() || std::ranges::none_of(parameter_table, is_in_use)) continue;
        Json& own = glb.extension(json, fmt::format("KHR_materials_{}", row.gltf.extension));
        if (!row.gltf.factor.empty()) {
            own[std::string(row.gltf.factor)] = row.kind == ParameterKind::color
                                                    ? list_of(material.color(row))
                                                    : Json(material.number(row) / row.gltf.unit);
        }
        std::vector<TextureChannel> channels;
        // Backwards, so that the anisotropy's strength replaces the blue of its direction.
        for (const ParameterRow& other : std::views::reverse(parameter_table)) {
            if (other.gltf.texture == row.gltf.texture) channels.push_back({other, other.gltf.channel});
        }
        if (!row.gltf.texture.empty() && !own.contains(row.gltf.texture))
            textures.attach(material, channels, own, row.gltf.texture);
        if (row.key == "iridescence_thickness" && material.texture(row) != nullptr)
            own["iridescenceThicknessMinimum"] = material.number("iridescence_least_thickness");
    }
}

void write_volume(const Material& material, Glb& glb, Json& json) {
    constexpr float endless = 1e5;  // glTF has 0 for that
    if (const float ior = material.number("ior"); !material.is_initial("ior"))
        glb.extension(json, "KHR_materials_ior")["ior"] = ior > endless ? 0 : std::max(ior, 1.0F);
    if (material.number("solid") == 0) return;
    Json& volume = glb.extension(json, "KHR_materials_volume");
    volume = {{"thicknessFactor", 1}, {"attenuationColor", list_of(material.color("attenuation_color"))}};
    if (!material.is_initial("attenuation_distance"))
        volume["attenuationDistance"] = material.number("attenuation_distance");
    if (!material.is_initial("dispersion"))
        glb.extension(json, "KHR_materials_dispersion")["dispersion"] = material.number("dispersion");
}

}  // namespace

Json material_as_json(const Material& given, Glb& glb, TextureWriter& textures, std::set<std::string>& lost) {
    const Material material = as_pbr(given);
    Json json;
    write_core(material, textures, json);
    if (material.type() == MaterialType::unlit) glb.extension(json, "KHR_materials_unlit");
    write_emission(material, glb, textures, json);
    write_layers(material, glb, textures, json);
    write_volume(material, glb, json);
    for (const Parameter key :
         {Parameter("bump"), Parameter("subsurface"), Parameter("scatter_color"), Parameter("priority")}) {
        if (!material.is_initial(key) || material.texture(key) != nullptr) lost.emplace(key->key);
    }
    if (std::ranges::any_of(material.textures(),
                            [](const Material::Textured& own) { return !own.texture.image->tiles().empty(); }))
        lost.emplace("tiled textures");
    return json;
}

}  // namespace ibl::exporting
