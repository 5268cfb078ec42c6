#include "model/gltf/extensions.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "scene/parameters.hpp"

namespace ibl::gltf {
namespace {

constexpr auto extensions_that_are_read = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_scatter",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_materials_volume_scatter",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
});

/// Metadata, sound, physics, motion and interaction.
constexpr auto unseen_extensions = std::to_array<std::string_view>({
    "AGI_stk_metadata",
    "EXT_feature_metadata",
    "EXT_instance_features",
    "EXT_mesh_features",
    "EXT_mesh_manifold",
    "EXT_structural_metadata",
    "FB_geometry_metadata",
    "FB_ngon_encoding",
    "GODOT_single_root",
    "GRIFFEL_bim_data",
    "KHR_animation_pointer",
    "KHR_audio",
    "KHR_audio_emitter",
    "KHR_collision_shapes",
    "KHR_implicit_shapes",
    "KHR_interactivity",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_physics_rigid_bodies",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MPEG_audio_spatial",
    "MSFT_audio_emitter",
    "OMI_audio_emitter",
    "OMI_collider",
    "OMI_link",
    "OMI_physics_body",
    "OMI_physics_gravity",
    "OMI_physics_joint",
    "OMI_physics_shape",
    "OMI_seat",
    "OMI_spawn_point",
    "VRMC_springBone",
});

constexpr auto extensions_with_fallbacks = std::to_array<std::string_view>({
    "EXT_texture_astc",
    "EXT_texture_avif",
    "MSFT_lod",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
    "MSFT_texture_dds",
});

void check_numbers(const JsonObject& json, std::string_view key, std::size_t fewest, std::size_t most) {
    std::vector<double> numbers;
    json.read(key, numbers);
    if (!numbers.empty() && (numbers.size() < fewest || numbers.size() > most))
        json.fail(key, fmt::format("has {} numbers, not {}", numbers.size(), fewest));
}

/// Some exporters give every colour an alpha.
void check_color_list(const JsonObject& json, std::string_view key) { check_numbers(json, key, 3, 4); }

/// One number is a grey.
void check_color_factor(const JsonObject& json, std::string_view key) {
    if (!json.has_number(key)) check_color_list(json, key);
}

void check_texture_use(const JsonObject& owner, std::string_view key) {
    const std::optional<JsonObject> use = owner.object(key);
    if (!use) return;
    use->expect<int>({"index", "texCoord"});
    use->expect<double>({"scale"});
    check_texture_use_extensions(*use);
}

void check_table_row(const JsonObject& material, const ParameterRow& row) {
    const std::optional<JsonObject> owner = material.extension(fmt::format("KHR_materials_{}", row.gltf.extension));
    if (!owner) return;
    if (row.kind == ParameterKind::color) {
        check_color_factor(*owner, row.gltf.factor);
    } else {
        owner->expect<double>({row.gltf.factor});
    }
    check_texture_use(*owner, row.gltf.texture);
}

void check_light(const JsonObject& light) {
    light.expect<std::string>({"name", "type"});
    light.expect<double>({"intensity", "range"});
    check_color_list(light, "color");
    if (const auto spot = light.object("spot")) spot->expect<double>({"innerConeAngle", "outerConeAngle"});
}

}  // namespace

Support support_of(std::string_view extension) {
    const auto is_in = [&](const auto& names) { return std::ranges::find(names, extension) != names.end(); };
    if (is_in(extensions_that_are_read) || is_in(unseen_extensions)) return Support::full;
    return is_in(extensions_with_fallbacks) ? Support::by_fallback : Support::none;
}

void check_root_extensions(const JsonObject& root) {
    if (const auto lights = root.extension("KHR_lights_punctual")) lights->for_each("lights", check_light);
    if (const auto variants = root.extension("KHR_materials_variants"))
        variants->for_each("variants", [](const JsonObject& variant) { variant.expect<std::string>({"name"}); });
}

void check_node_extensions(const JsonObject& node) {
    if (const auto light = node.extension("KHR_lights_punctual")) light->expect<int>({"light"});
    if (const auto visibility = node.extension("KHR_node_visibility")) visibility->expect<bool>({"visible"});
    if (const auto copies = node.extension("EXT_mesh_gpu_instancing")) {
        if (const auto attributes = copies->object("attributes"))
            attributes->expect<int>({"TRANSLATION", "ROTATION", "SCALE"});
    }
}

void check_primitive_extensions(const JsonObject& primitive) {
    if (const auto draco = primitive.extension("KHR_draco_mesh_compression")) {
        draco->expect<int>({"bufferView"});
        draco->expect<std::map<std::string, int>>({"attributes"});
    }
    if (const auto variants = primitive.extension("KHR_materials_variants")) {
        variants->for_each("mappings", [](const JsonObject& mapping) {
            mapping.expect<int>({"material"});
            mapping.expect<std::vector<int>>({"variants"});
        });
    }
}

void check_material_extensions(const JsonObject& material) {
    if (!material.has("extensions")) return;
    for (const ParameterRow& row : parameter_table) {
        if (!row.gltf.extension.empty()) check_table_row(material, row);
    }
    const auto check_number = [&](std::string_view extension, std::string_view key) {
        if (const auto owner = material.extension(extension)) owner->expect<double>({key});
    };
    check_number("KHR_materials_dispersion", "dispersion");
    check_number("KHR_materials_emissive_strength", "emissiveStrength");
    check_number("KHR_materials_ior", "ior");
    check_number("KHR_materials_iridescence", "iridescenceThicknessMinimum");
    material.extension("KHR_materials_unlit");  // it has no properties, but must be an object
    if (const auto volume = material.extension("KHR_materials_volume")) {
        volume->expect<double>({"thicknessFactor", "attenuationDistance"});
        check_color_list(*volume, "attenuationColor");
    }
    for (const char* name : {"KHR_materials_scatter", "KHR_materials_volume_scatter"}) {
        const auto scatter = material.extension(name);
        if (!scatter) continue;
        scatter->expect<double>({"scatterStrengthFactor", "scatterAnisotropy"});
        for (const char* key : {"multiscatterColorFactor", "multiscatterColor"}) check_color_factor(*scatter, key);
        check_texture_use(*scatter, "multiscatterColorTexture");
    }
    if (const auto glossy = material.extension("KHR_materials_pbrSpecularGlossiness")) {
        check_color_factor(*glossy, "diffuseFactor");
        check_color_factor(*glossy, "specularFactor");
        glossy->expect<double>({"glossinessFactor"});
        check_texture_use(*glossy, "diffuseTexture");
        check_texture_use(*glossy, "specularGlossinessTexture");
    }
}

void check_texture_extensions(const JsonObject& texture) {
    if (const auto webp = texture.extension("EXT_texture_webp")) webp->expect<int>({"source"});
}

void check_texture_use_extensions(const JsonObject& use) {
    const std::optional<JsonObject> transform = use.extension("KHR_texture_transform");
    if (!transform) return;
    check_numbers(*transform, "offset", 2, 2);
    check_numbers(*transform, "scale", 2, 2);
    transform->expect<double>({"rotation"});
    transform->expect<int>({"texCoord"});
}

}  // namespace ibl::gltf
