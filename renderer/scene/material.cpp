#include "scene/material.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace ibl {
namespace {

constexpr auto default_values = [] {
    std::array<Material::Values, material_type_names.size()> all{};
    for (std::size_t type = 0; type < all.size(); ++type) {
        for (const ParameterRow& row : parameter_table)
            std::fill_n(&all[type][row.place], width_of(row), for_type(row, static_cast<MaterialType>(type)).initial);
    }
    return all;
}();

}  // namespace

Material::Material(MaterialType type) : type_(type), values_(default_values[static_cast<std::size_t>(type)]) {}

Color Material::color(Parameter parameter) const {
    const std::span<const float> rgb = floats(parameter);
    return {rgb[0], rgb[1], rgb[2]};
}

std::span<const float> Material::floats(Parameter parameter) const {
    return std::span(values_).subspan(parameter->place, width_of(parameter.row()));
}

Material& Material::set(Parameter parameter, float value) { return set(parameter, Color(value)); }

Material& Material::set(Parameter parameter, const Color& value) {
    for (int i = 0; i < width_of(parameter.row()); ++i) values_[parameter->place + i] = value[i];
    return *this;
}

const Texture* Material::texture(Parameter parameter) const {
    const auto found = std::ranges::find(textures_, parameter, &Textured::parameter);
    return found == textures_.end() ? nullptr : &found->texture;
}

Material& Material::set_texture(Parameter parameter, std::optional<Texture> texture) {
    std::erase_if(textures_, [&](const Textured& other) { return other.parameter == parameter; });
    const auto after = std::ranges::find_if(
        textures_, [&](const Textured& other) { return other.parameter->place > parameter->place; });
    if (texture) textures_.insert(after, {parameter, std::move(*texture)});
    return *this;
}

bool Material::is_initial(Parameter parameter) const {
    return std::ranges::all_of(floats(parameter), [&](float value) { return value == parameter->initial; });
}

std::uint64_t Material::identity() const {
    Hasher hasher;
    hasher.add_value(type_).add_values(values_);
    for (const auto& [parameter, texture] : textures_) {
        const auto& [image, channel, srgb, uv_set, wrap_u, wrap_v, nearest, transform, green_down, turns] = texture;
        hasher.add_each(parameter, image.get(), channel, srgb, uv_set, wrap_u, wrap_v, nearest, transform);
        hasher.add_each(green_down, turns);
    }
    return hasher.value();
}

std::optional<Texture> as_texture_of(Parameter parameter, std::optional<Texture> texture, int channel) {
    if (!texture) return std::nullopt;
    const bool holds_floats = texture->image && texture->image->holds_floats();  // it may be yet to be decoded
    texture->srgb = parameter->kind == ParameterKind::color && !holds_floats;
    texture->channel = channel;
    return texture;
}

bool needs_tangents(const Material& material) {
    return std::ranges::any_of(parameter_table, [&](const ParameterRow& row) {
        if (row.kind == ParameterKind::normal) return material.texture(row) != nullptr;
        return row.key == "anisotropy" && !material.is_initial(row);
    });
}

void cut_out_by_color(Material& material, AlphaMode mode) {
    constexpr int alpha_channel = 3;
    material.set("alpha_mode", static_cast<float>(mode));
    if (const Texture* color = material.texture("color"); color != nullptr && mode != AlphaMode::opaque)
        material.set_texture("alpha", as_texture_of("alpha", *color, alpha_channel));
}

}  // namespace ibl
