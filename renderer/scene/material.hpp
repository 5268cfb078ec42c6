#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/color.hpp"
#include "scene/parameters.hpp"
#include "scene/texture.hpp"

namespace ibl {

/// The values of the parameter `alpha_mode`.
enum class AlphaMode : std::uint32_t { opaque, mask, blend };
constexpr auto alpha_mode_names = std::to_array<std::string_view>({"opaque", "mask", "blend"});

/// A constant for each parameter of the table, and a texture for any of them.
class Material {
public:
    struct Textured {
        Parameter parameter;
        Texture texture;

        bool operator==(const Textured&) const = default;
    };
    using Values = std::array<float, material_floats>;

    /// With the type's defaults.
    explicit Material(MaterialType type = MaterialType::diffuse);

    MaterialType type() const { return type_; }

    float number(Parameter parameter) const { return values_[parameter->place]; }
    Color color(Parameter parameter) const;
    std::span<const float> floats(Parameter parameter) const;
    const Values& values() const { return values_; }

    /// For a colour, a grey.
    Material& set(Parameter parameter, float value);
    Material& set(Parameter parameter, const Color& value);

    /// Null if it has none.
    const Texture* texture(Parameter parameter) const;
    /// In the order of their places.
    const std::vector<Textured>& textures() const { return textures_; }
    Material& set_texture(Parameter parameter, std::optional<Texture> texture);

    /// Whether the constant is the table's own, which a type's default need not be.
    bool is_initial(Parameter parameter) const;

    /// The same for equal materials, within one run of the program.
    std::uint64_t identity() const;

    bool operator==(const Material&) const = default;

private:
    MaterialType type_;
    Values values_{};
    std::vector<Textured> textures_;
};

/// `texture` in the colour space that is usual for the parameter, and with the channel that a number is taken from.
std::optional<Texture> as_texture_of(Parameter parameter, std::optional<Texture> texture, int channel = 0);

/// Whether it looks different when a surface's tangents are turned.
bool needs_tangents(const Material& material);

/// Sets the mode, and lets the colour's texture hold the alpha too, as models do.
void cut_out_by_color(Material& material, AlphaMode mode);

}  // namespace ibl
