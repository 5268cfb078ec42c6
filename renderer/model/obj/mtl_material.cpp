#include "model/obj/mtl_material.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>

#include "core/limits.hpp"
#include "model/polygon.hpp"

namespace ibl {
namespace {

float mtl_amount(float value, float most = 1) { return value > 0 ? std::min(value, most) : 0; }

Color mtl_amounts(const Color& color, float most = 1) {
    return {mtl_amount(color.r, most), mtl_amount(color.g, most), mtl_amount(color.b, most)};
}

float brightest_of(const Color& color) { return std::max({color.r, color.g, color.b}); }

/// No surface reflects twice what it gets, so such a colour counts to 255.
float mtl_white(const MtlDefinition& mtl, const std::string& key) {
    return brightest_of(mtl.color(key).value_or(Color(0))) >= 2 ? 255 : 1;
}

/// Black, if it is left out.
Color mtl_reflectance(const MtlDefinition& mtl, const std::string& key) {
    return mtl_amounts(mtl.color(key).value_or(Color(0)) / mtl_white(mtl, key));
}

/// Exporters write black, or nothing, beside a map that is meant to be seen as it is.
Color white_if_black(const Color& color) { return color == Color(0) ? Color(1) : color; }

bool has_any_key(const MtlDefinition& mtl, std::initializer_list<const char*> keys) {
    return std::ranges::any_of(keys, [&](const char* key) { return mtl.has(key); });
}

float mtl_illum(const MtlDefinition& mtl) { return mtl.number("illum").value_or(2); }

float mtl_opacity(const MtlDefinition& mtl) {
    if (const auto dissolve = mtl.number("d")) return mtl_amount(*dissolve);
    const float transparency = mtl.number("tr").value_or(0);
    // Scanning tools mean opaque by Tr 1. Only clear glass can be meant to hide nothing.
    if (transparency == 1 && (mtl_illum(mtl) != 4 || mtl.has("map_kd"))) return 1;
    return mtl_amount(1 - transparency);
}

bool is_mtl_glass(const MtlDefinition& mtl) {
    const float illum = mtl_illum(mtl);
    const bool is_veil = mtl_opacity(mtl) < 1;
    if (illum == 6) return !is_from_blender(mtl) || !(is_veil || mtl.has("map_d"));
    if (illum == 7) return true;
    // Maya writes 4 for opaque materials too, and Blender 9 for any alpha.
    return (illum == 4 || (illum == 9 && mtl.has("tf") && !is_from_blender(mtl))) && is_veil && !mtl.has("map_d");
}

float mtl_metallic(const MtlDefinition& mtl) {
    if (const auto metallic = mtl.number("pm")) return mtl_amount(*metallic);
    if (is_from_blender(mtl) && (mtl_illum(mtl) == 3 || mtl_illum(mtl) == 6)) return mtl_reflectance(mtl, "ka").r;
    return is_mtl_mirror(mtl) ? 1 : 0;
}

float mtl_roughness(const MtlDefinition& mtl) {
    if (const auto roughness = mtl.number("pr"); roughness >= 0) return mtl_amount(roughness.value_or(0));
    // Blender's rule, so that its exports keep their roughness.
    return 1 - std::sqrt(mtl_amount(mtl.number("ns").value_or(is_mtl_mirror(mtl) ? 1000 : 1) / 1000));
}

MaterialType mtl_type(const MtlDefinition& mtl, bool has_highlight_map) {
    if (is_mtl_glass(mtl)) return MaterialType::glass;
    const bool has_highlight =
        mtl_illum(mtl) != 0 && mtl_illum(mtl) != 1 &&
        (mtl_reflectance(mtl, "ks") != Color(0) || has_highlight_map || (is_from_blender(mtl) && mtl.has("map_ks")));
    const bool is_physical = mtl.number("pr") >= 0 || mtl.number("pc") > 0 || mtl.number("ps") > 0 ||
                             has_any_key(mtl, {"map_pr", "map_pm", "map_pc", "map_ps", "map_orm", "map_rma"});
    return is_physical || has_highlight || mtl_metallic(mtl) > 0 ? MaterialType::pbr : MaterialType::diffuse;
}

void set_mtl_layers(const MtlDefinition& mtl, Material& material) {
    const auto amount = [&](const std::string& key) { return mtl_amount(mtl.number(key).value_or(0)); };
    if (amount("pc") > 0 || mtl.has("map_pc")) {
        material.set("clearcoat", amount("pc"));
        if (mtl.has("pcr")) material.set("clearcoat_roughness", amount("pcr"));
    }
    if (amount("ps") > 0 || mtl.has("map_ps")) material.set("sheen_color", amount("ps")).set("sheen_roughness", 0.5F);
    if (amount("aniso") > 0)
        material.set("anisotropy", amount("aniso")).set("anisotropy_rotation", 360 * amount("anisor"));
    if (const float share = is_from_blender(mtl) ? mtl_reflectance(mtl, "tf").r : 0; share > 0)
        material.set("transmission", share).set("solid", 1);
}

}  // namespace

bool is_from_blender(const MtlDefinition& mtl) {
    if (mtl.names_blender()) return true;
    // The comment may have been lost, but Blender always writes these keys, and two of them grey.
    const auto is_grey = [&](const std::string& key) {
        const Color color = mtl.color(key).value_or(Color(0));
        return color.r > 0 && color == Color(color.r);
    };
    return mtl.has("ke") && mtl.has("ni") && has_any_key(mtl, {"d", "map_d"}) && !has_any_key(mtl, {"tr", "tf"}) &&
           is_grey("ka") && is_grey("ks");
}

bool is_mtl_mirror(const MtlDefinition& mtl) {
    if ((mtl_illum(mtl) != 3 && mtl_illum(mtl) != 5) || is_from_blender(mtl)) return false;
    return !has_any_key(mtl, {"pm", "map_pm", "map_kd"}) &&
           brightest_of(mtl_reflectance(mtl, "ks")) > 10 * brightest_of(mtl_reflectance(mtl, "kd"));
}

Material mtl_material(const MtlDefinition& mtl, bool vertex_colors, bool has_highlight_map) {
    Material material(mtl_type(mtl, has_highlight_map));
    material.set("vertex_colors", vertex_colors ? 1 : 0).set("color", plain_material(vertex_colors).color("color"));
    if (mtl.color("kd")) material.set("color", mtl_reflectance(mtl, "kd"));
    if (mtl.map("map_kd")) material.set("color", white_if_black(mtl_reflectance(mtl, "kd")));
    // A radiance may be of any size, so Kd tells how it is counted.
    const Color emission = mtl.color("ke").value_or(Color(0)) / mtl_white(mtl, "kd");
    material.set("emission", mtl_amounts(emission, static_cast<float>(limits::largest_radiance)));
    if (const float ior = mtl.number("ni").value_or(1); ior > 1) material.set("ior", std::min(ior, 4.0F));

    if (material.type() == MaterialType::glass) {
        return material.set("color", white_if_black(mtl_reflectance(mtl, mtl.has("tf") ? "tf" : "kt")))
            .set("roughness", mtl_amount(mtl.number("pr").value_or(0)));
    }
    if (material.type() == MaterialType::pbr) {
        material.set("metallic", mtl_metallic(mtl)).set("roughness", mtl_roughness(mtl));
        if (is_mtl_mirror(mtl)) material.set("color", mtl_reflectance(mtl, "ks"));
        set_mtl_layers(mtl, material);
    }
    return material.set("alpha", mtl_opacity(mtl));
}

}  // namespace ibl
