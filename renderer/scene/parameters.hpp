#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string_view>

#include "core/limits.hpp"
#include "scene/feature.hpp"

/// The one table of what a material can have. The loader, the schema, the hash, the glTF reader, the packing for the
/// device and the kernels' names for it all come from here.
namespace ibl {

enum class MaterialType : std::uint32_t { diffuse, mirror, glass, pbr, shadow_catcher, unlit };
constexpr auto material_type_names =
    std::to_array<std::string_view>({"diffuse", "mirror", "glass", "pbr", "shadow_catcher", "unlit"});

/// A set of types.
namespace types {
constexpr unsigned of(MaterialType type) { return 1U << static_cast<unsigned>(type); }
constexpr unsigned none = 0;
constexpr unsigned glass = of(MaterialType::glass);
constexpr unsigned pbr = of(MaterialType::pbr);
constexpr unsigned catcher = of(MaterialType::shadow_catcher);
constexpr unsigned all = ~0U;
constexpr unsigned colored = all & ~catcher;
}  // namespace types

enum class ParameterKind {
    number,  ///< its texture is one channel, linear
    color,   ///< three numbers; its texture is sRGB
    normal,  ///< its texture tilts the normal, and its number says how much
    height,  ///< its texture is one channel, whose slope tilts the normal
    whole,
    flag,
};

/// Where an extension of glTF has a parameter.
struct GltfSource {
    std::string_view extension;  ///< after KHR_materials_
    std::string_view factor;
    std::string_view texture;
    int channel = 0;
    float initial = 0;
    double unit = 1;  ///< its factor is multiplied by this
};

struct ParameterRow {
    std::string_view key;  ///< the kernels know it as PARAMETER_ and this in capitals
    ParameterKind kind = ParameterKind::number;
    int place = 0;  ///< among a material's floats. They are read four at a time, so what is needed together is near.
    unsigned types = types::pbr;  ///< for which scene files have the key
    float initial = 0;
    double low = 0;
    double high = 1;
    std::optional<Feature> feature;  ///< of the kernels, needed only where the value is not `initial`
    bool on_demand = false;          ///< its texture is not read at every hit, but by the code that wants it
    GltfSource gltf;
    std::string_view description;
};

// clang-format off
constexpr auto parameter_table = std::to_array<ParameterRow>({
    {.key = "color", .kind = ParameterKind::color, .place = 0, .types = types::colored, .initial = 0.8F,
     .description = "What the surface reflects; for glass, what passes each crossing."},
    {.key = "metallic", .place = 6, .description = "0 is a dielectric, 1 a metal."},
    {.key = "roughness", .place = 4, .types = types::glass | types::pbr,
     .description = "0 is polished. GGX's alpha is its square."},
    {.key = "ior", .place = 5, .types = types::glass | types::pbr, .initial = 1.5F, .low = 1, .high = 4,
     .description = "The index of refraction."},
    {.key = "clearcoat", .place = 7, .feature = Feature::COAT,
     .gltf = {"clearcoat", "clearcoatFactor", "clearcoatTexture"}, .description = "The strength of a clear coat."},
    {.key = "clearcoat_roughness", .place = 11, .initial = 0.03F,
     .gltf = {"clearcoat", "clearcoatRoughnessFactor", "clearcoatRoughnessTexture", 1},
     .description = "The coat's own roughness."},
    {.key = "emission", .kind = ParameterKind::color, .place = 8, .types = types::all, .high = limits::largest_radiance,
     .feature = Feature::EMISSION, .on_demand = true, .description = "The radiance that the surface gives off."},
    {.key = "transmission", .place = 12, .feature = Feature::TRANSMISSION,
     .gltf = {"transmission", "transmissionFactor", "transmissionTexture"},
     .description = "The share of the diffuse light that passes through instead, as through glass."},
    {.key = "solid", .kind = ParameterKind::flag, .place = 52, .feature = Feature::SOLID,
     .description = "Whether the surface bounds a volume and refracts, or is a thin wall."},
    {.key = "attenuation_color", .kind = ParameterKind::color, .place = 48, .types = types::glass | types::pbr,
     .initial = 1, .feature = Feature::ATTENUATION,
     .description = "What is left of white light after attenuation_distance in the volume."},
    {.key = "attenuation_distance", .place = 51, .types = types::glass | types::pbr,
     .low = limits::smallest_length, .high = limits::largest_length,
     .feature = Feature::ATTENUATION, .description = "In scene units. Without it: the volume absorbs nothing."},
    {.key = "dispersion", .place = 53, .types = types::glass | types::pbr, .high = 100, .feature = Feature::DISPERSION,
     .description = "How far a volume splits light into colours: 20 over the Abbe number."},
    {.key = "priority", .kind = ParameterKind::whole, .place = 54, .types = types::glass | types::pbr, .low = 1,
     .high = 1e6, .feature = Feature::NESTING,
     .description = "Volumes that have one know of each other. Where they overlap, the highest holds."},
    {.key = "scatter_color", .kind = ParameterKind::color, .place = 56, .types = types::glass | types::pbr,
     .feature = Feature::SCATTERING,
     .description = "What a thick body of the volume returns in all. The attenuation keys say how far light gets."},
    {.key = "scatter_anisotropy", .place = 59, .types = types::glass | types::pbr, .low = -1, .feature = Feature::SCATTERING,
     .description = "Above 0 the volume scatters forwards, and below 0 backwards."},
    {.key = "subsurface", .place = 55, .feature = Feature::SUBSURFACE,
     .description = "The share of the diffuse light that enters the body and comes out nearby."},
    {.key = "subsurface_radius", .kind = ParameterKind::color, .place = 64, .low = limits::smallest_length,
     .high = limits::largest_length, .feature = Feature::SUBSURFACE,
     .description = "The mean free path, in scene units: one, or one for each channel. Without it: a hundredth of the object's size."},
    {.key = "body_size", .place = 46, .types = types::none, .feature = Feature::SUBSURFACE},
    {.key = "distance_is_relative", .kind = ParameterKind::flag, .place = 47, .types = types::none, .feature = Feature::ATTENUATION},
    {.key = "radius_is_relative", .kind = ParameterKind::flag, .place = 67, .types = types::none, .feature = Feature::SUBSURFACE},
    {.key = "normal", .kind = ParameterKind::normal, .place = 13, .types = types::colored, .initial = 1,
     .description = "A normal map, with green towards the picture's top."},
    {.key = "bump", .kind = ParameterKind::height, .place = 60, .types = types::colored, .feature = Feature::BUMP,
     .on_demand = true, .description = "A texture of heights, which tilts the normal."},
    {.key = "bump_height", .place = 61, .types = types::colored, .initial = 0.01F, .low = -limits::largest_length,
     .high = limits::largest_length, .feature = Feature::BUMP, .description = "From black to white, in scene units."},
    {.key = "displacement", .kind = ParameterKind::height, .place = 62, .types = types::all, .feature = Feature::BUMP,
     .description = "A texture of heights, which moves the surface along its normal."},
    {.key = "displacement_height", .place = 63, .types = types::all, .initial = 0.01F, .low = -limits::largest_length,
     .high = limits::largest_length, .feature = Feature::BUMP, .description = "How far white moves it, in scene units."},
    {.key = "vertex_colors", .kind = ParameterKind::flag, .place = 14, .types = types::none},
    {.key = "single_sided", .kind = ParameterKind::flag, .place = 19, .types = types::none, .feature = Feature::SINGLE_SIDES},
    {.key = "alpha", .place = 16, .types = types::colored, .initial = 1, .on_demand = true,
     .description = "The share of rays for which the surface is there."},
    {.key = "alpha_mode", .kind = ParameterKind::whole, .place = 17, .types = types::none, .feature = Feature::CUTOUTS},
    {.key = "alpha_cutoff", .place = 18, .types = types::colored, .initial = 0.5F,
     .description = "In the alpha mode mask, the surface is there where alpha is at least this."},
    {.key = "specular", .place = 23, .initial = 1, .feature = Feature::SPECULAR,
     .gltf = {"specular", "specularFactor", "specularTexture", 3, 1},
     .description = "The strength of the dielectric's reflection."},
    {.key = "specular_color", .kind = ParameterKind::color, .place = 20, .initial = 1, .high = limits::largest_radiance,
     .feature = Feature::SPECULAR, .gltf = {"specular", "specularColorFactor", "specularColorTexture", 0, 1},
     .description = "Multiplies what the dielectric reflects head on."},
    {.key = "sheen_color", .kind = ParameterKind::color, .place = 24, .feature = Feature::SHEEN,
     .gltf = {"sheen", "sheenColorFactor", "sheenColorTexture"}, .description = "The colour of a cloth's fibres."},
    {.key = "sheen_roughness", .place = 27, .feature = Feature::SHEEN,
     .gltf = {"sheen", "sheenRoughnessFactor", "sheenRoughnessTexture", 3},
     .description = "0 keeps the sheen to the rim, and 1 spreads it."},
    {.key = "diffuse_transmission", .place = 31, .feature = Feature::DIFFUSE_TRANSMISSION,
     .gltf = {"diffuse_transmission", "diffuseTransmissionFactor", "diffuseTransmissionTexture", 3},
     .description = "The share of the diffuse light that leaves on the far side."},
    {.key = "diffuse_transmission_color", .kind = ParameterKind::color, .place = 28, .initial = 1,
     .feature = Feature::DIFFUSE_TRANSMISSION,
     .gltf = {"diffuse_transmission", "diffuseTransmissionColorFactor", "diffuseTransmissionColorTexture", 0, 1},
     .description = "Tints that share, in place of the colour."},
    {.key = "iridescence", .place = 32, .feature = Feature::IRIDESCENCE,
     .gltf = {"iridescence", "iridescenceFactor", "iridescenceTexture"},
     .description = "The share of the surface that a thin film covers."},
    {.key = "iridescence_ior", .place = 33, .initial = 1.3F, .low = 1, .high = 100, .feature = Feature::IRIDESCENCE,
     .gltf = {"iridescence", "iridescenceIor", "", 0, 1.3F}, .description = "The film's index of refraction."},
    {.key = "iridescence_thickness", .place = 34, .initial = 400, .high = 1e6, .feature = Feature::IRIDESCENCE,
     .gltf = {"iridescence", "iridescenceThicknessMaximum", "iridescenceThicknessTexture", 1, 400},
     .description = "The film's thickness in nanometres."},
    {.key = "iridescence_least_thickness", .place = 35, .types = types::none, .high = 1e6, .feature = Feature::IRIDESCENCE},
    {.key = "anisotropy", .place = 36, .feature = Feature::ANISOTROPY,
     .gltf = {"anisotropy", "anisotropyStrength", "anisotropyTexture", 2},
     .description = "Roughens the reflection along the tangent, as brushing does."},
    {.key = "anisotropy_rotation", .place = 37, .low = -360, .high = 360, .feature = Feature::ANISOTROPY,
     .gltf = {"anisotropy", "anisotropyRotation", "", 0, 0, 180 / std::numbers::pi},
     .description = "Turns that direction towards the bitangent, in degrees."},
    {.key = "anisotropy_direction", .kind = ParameterKind::normal, .place = 38, .types = types::none,
     .feature = Feature::ANISOTROPY, .on_demand = true, .gltf = {"anisotropy", "", "anisotropyTexture"}},
    {.key = "clearcoat_normal", .kind = ParameterKind::normal, .place = 39, .initial = 1, .feature = Feature::COAT_NORMAL,
     .on_demand = true, .gltf = {"clearcoat", "", "clearcoatNormalTexture", 0, 1},
     .description = "The coat's own normal map."},
    {.key = "glossiness", .place = 40, .types = types::none, .feature = Feature::GLOSSINESS},
    {.key = "strength", .place = 41, .types = types::catcher, .initial = 1, .high = 10, .feature = Feature::SHADOW_FADE,
     .description = "A factor on the shadow."},
    {.key = "fade", .place = 42, .types = types::catcher, .low = limits::smallest_length, .high = limits::largest_length,
     .feature = Feature::SHADOW_FADE, .description = "The distance from the objects at which the shadow has faded to nothing."},
    {.key = "fades_at_edge", .kind = ParameterKind::flag, .place = 43, .types = types::none, .feature = Feature::SHADOW_FADE},
    {.key = "hidden", .kind = ParameterKind::flag, .place = 44, .types = types::none, .feature = Feature::HIDDEN_OBJECTS},
    {.key = "emits_forwards", .kind = ParameterKind::flag, .place = 45, .types = types::none, .feature = Feature::FRONT_EMISSION},
});
// clang-format on

/// Where a type departs from the table.
struct TypeException {
    MaterialType type;
    std::string_view key;
    float initial = 0;
    double low = 0;
};

constexpr auto type_exceptions = std::to_array<TypeException>({
    {MaterialType::mirror, "color", 1},
    {MaterialType::glass, "color", 1},
    {MaterialType::glass, "ior", 1.5F, 0.25},
    {MaterialType::pbr, "roughness", 0.5F},
    {MaterialType::shadow_catcher, "color", 0},
    {MaterialType::unlit, "color", 1},
});

constexpr int width_of(const ParameterRow& row) { return row.kind == ParameterKind::color ? 3 : 1; }

/// Whether a scene file may give it a constant.
constexpr bool takes_constant(const ParameterRow& row) {
    return row.kind != ParameterKind::normal && row.kind != ParameterKind::height;
}

/// Whether a scene file may give it a texture.
constexpr bool takes_texture(const ParameterRow& row) {
    if (row.kind == ParameterKind::whole || row.kind == ParameterKind::flag) return false;
    return row.key != "ior" && row.key != "alpha_cutoff" && row.key != "fade" && row.key != "scatter_anisotropy" &&
           !row.key.ends_with("_distance") && !row.key.ends_with("_height") && !row.key.ends_with("_radius");
}

/// `row` as it is for one type.
constexpr ParameterRow for_type(ParameterRow row, MaterialType type) {
    for (const TypeException& exception : type_exceptions) {
        if (exception.type != type || exception.key != row.key) continue;
        row.initial = exception.initial;
        row.low = exception.low;
    }
    return row;
}

/// Names a row of the table. A key that it lacks does not compile.
class Parameter {
public:
    consteval Parameter(const char* key) {
        while (parameter_table.at(index_).key != key) ++index_;
    }
    constexpr Parameter(const ParameterRow& row) {
        while (parameter_table[index_].place != row.place) ++index_;
    }

    constexpr const ParameterRow* operator->() const { return &parameter_table[index_]; }
    constexpr const ParameterRow& row() const { return parameter_table[index_]; }
    constexpr bool operator==(const Parameter&) const = default;

private:
    std::uint32_t index_ = 0;
};

/// A multiple of four.
constexpr int material_floats = [] {
    int end = 0;
    for (const ParameterRow& row : parameter_table)
        end = row.place + width_of(row) > end ? row.place + width_of(row) : end;
    return (end + 3) / 4 * 4;
}();

}  // namespace ibl
