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

bool fits_type(const ParameterRow& row, MaterialType type) {
    return row.types == types::none || (row.types & types::of(type)) != 0;
}

MaterialType type_in(Section& section, MaterialType type) {
    section.choice("type", type, material_type_names);
    return type;
}

Material as_type(const Material& material, MaterialType type) {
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
    const auto type = static_cast<std::size_t>(type_in(section, usual_type));
    if (!section.is_sound()) return;
    read_as(type, section);
    section.reject_other_keys(material_type_names, type, read_as);
}

Material edited(const Material& material, const Value& keys, MaterialReader& reader) {
    Section section(keys);
    const MaterialType type = type_in(section, material.type());
    Material result = type == material.type() ? material : as_type(material, type);
    reader.read_keys(section, result);
    drop_companions(section, result);
    return result;
}

}  // namespace ibl::loader
