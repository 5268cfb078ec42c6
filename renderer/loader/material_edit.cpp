#include "loader/material_edit.hpp"

#include <array>

#include "loader/section.hpp"

namespace ibl::loader {
namespace {

/// Rows without a key, in which a model keeps more of what its texture for a key says. They go when that is replaced.
constexpr auto companions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"anisotropy", "anisotropy_direction"},
    {"iridescence_thickness", "iridescence_least_thickness"},
    {"roughness", "glossiness"},
});

MaterialType type_in(Section& section, MaterialType type) {
    section.choice("type", type, material_type_names);
    return type;
}

void drop_companions(Section& section, Material& material) {
    for (const auto& [key, companion] : companions) {
        if (!section.find(key)) continue;
        for (const ParameterRow& row : parameter_table) {
            if (row.key == companion) material.set(row, row.initial).set_texture(row, std::nullopt);
        }
    }
}

}  // namespace

void check_edit(const Value& keys, MaterialType usual_type, MaterialReader& reader) {
    const auto read_as = [&](std::size_t type, Section& section) {
        Material unused(static_cast<MaterialType>(type));
        reader.read_keys(section, unused);
    };
    Section section(keys);
    const std::optional<Material> preset = preset_in(section);
    const auto type = static_cast<std::size_t>(type_in(section, preset ? preset->type() : usual_type));
    if (!section.is_sound()) return;
    read_as(type, section);
    section.reject_other_keys(material_type_names, type, read_as);
}

Material edited(const Material& material, const Value& keys, MaterialReader& reader) {
    Section section(keys);
    const Material base = preset_in(section).value_or(material);
    Material result = as_type(base, type_in(section, base.type()));
    reader.read_keys(section, result);
    drop_companions(section, result);
    return result;
}

}  // namespace ibl::loader
