#include "loader/material_keys.hpp"

#include "loader/texture_set.hpp"
#include "scene/material_library.hpp"

namespace ibl::loader {
namespace {

bool fits_type(const ParameterRow& row, MaterialType type) {
    return row.types == types::none || (row.types & types::of(type)) != 0;
}

bool has_key(const Material& material, const ParameterRow& row) {
    return (row.types & types::of(material.type())) != 0;
}

Color read_constant(const Value& value, const ParameterRow& row) {
    const Range range{row.low, row.high};
    if (row.kind == ParameterKind::color) return value.color(range).value_or(Color(0));
    if (row.kind == ParameterKind::flag) return Color(value.boolean().value_or(false) ? 1.0F : 0.0F);
    const std::optional<double> number =
        row.kind == ParameterKind::whole ? value.whole_number(range) : value.number(range);
    return Color(static_cast<float>(number.value_or(0)));
}

void read_parameter(const Value& value, const ParameterRow& row, TextureReader& textures, Material& material) {
    if (!takes_constant(row) || (takes_texture(row) && (value.node().kind == Kind::map || value.names_file())))
        return textures.read(value, row, material);
    material.set(row, read_constant(value, for_type(row, material.type()))).set_texture(row, std::nullopt);
}

/// A surface whose alpha was changed is blended, unless it has or is given another mode.
void settle_alpha_mode(Section& section, bool alpha_changed, Material& material) {
    auto mode = static_cast<AlphaMode>(material.number("alpha_mode"));
    if (alpha_changed && mode == AlphaMode::opaque) mode = AlphaMode::blend;
    section.choice("alpha_mode", mode, alpha_mode_names);
    const bool is_whole =
        material.is_initial("alpha") && material.texture("alpha") == nullptr && material.is_initial("vertex_colors");
    material.set("alpha_mode", static_cast<float>(is_whole ? AlphaMode::opaque : mode));
}

}  // namespace

std::optional<Material> preset_in(Section& section) {
    const std::optional<Value> name = section.find("preset");
    const std::optional<std::size_t> index = name ? name->choice(library_material_names()) : std::nullopt;
    return index ? std::optional(library_materials()[*index].material) : std::nullopt;
}

Material as_type(const Material& material, MaterialType type) {
    if (type == material.type()) return material;
    Material changed(type);
    for (const ParameterRow& row : parameter_table) {
        if (!fits_type(row, type) || !fits_type(row, material.type())) continue;
        if (row.kind == ParameterKind::color) {
            changed.set(row, material.color(row));
        } else if (material.number(row) >= for_type(row, type).low) {
            changed.set(row, material.number(row));
        }
        if (const Texture* texture = material.texture(row)) changed.set_texture(row, *texture);
    }
    return changed;
}

void read_material_keys(Section& section, TextureReader& textures, Material& material) {
    const Texture* const own_alpha = material.texture("alpha");
    const TextureImage* const alpha_before = own_alpha != nullptr ? own_alpha->image.get() : nullptr;
    for (const ParameterRow& row : parameter_table) {
        const std::optional<Value> value = has_key(material, row) ? section.find(row.key) : std::nullopt;
        if (value) read_parameter(*value, row, textures, material);
    }
    if (has_key(material, Parameter("attenuation_distance").row()) && section.find("attenuation_distance"))
        material.set("distance_is_relative", 0);
    if (has_key(material, Parameter("subsurface_radius").row()) && section.find("subsurface_radius"))
        material.set("radius_is_relative", 0);
    if (!has_key(material, Parameter("alpha").row())) return;

    if (const std::optional<Value> set = section.find("textures")) {
        std::vector<Parameter> open;
        for (const ParameterRow& row : parameter_table) {
            if (has_key(material, row) && !section.find(row.key)) open.emplace_back(row);
        }
        // Its height map moves the surface only if somebody has said how far.
        std::erase(open, section.find("displacement_height") ? Parameter("bump") : Parameter("displacement"));
        read_texture_set(*set, open, textures, material);
    }
    const Texture* const alpha = material.texture("alpha");
    settle_alpha_mode(section, section.find("alpha") || (alpha != nullptr && alpha->image.get() != alpha_before),
                      material);
}

}  // namespace ibl::loader
