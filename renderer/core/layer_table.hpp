#pragma once

// The one list of a render's layers. The options, the help, Python and a batch's recipe all read it.

#include <algorithm>
#include <array>
#include <string_view>

#include "ibl/options.hpp"

namespace ibl {

enum class LayerSource { film, first_surfaces, lobes };

struct LayerRow {
    std::string_view name;         ///< in `--layers` and in Python
    std::string_view stored_name;  ///< in an EXR and in Picture::layer
    std::string_view components;   ///< a letter for each channel; none for a single number
    LayerSource source;
    bool& (*flag)(RenderOptions& options);

    bool is_chosen(RenderOptions options) const { return flag(options); }
};

/// In the order of the help. A new layer goes last, with its flag in LayerChoice.
inline constexpr auto layer_table = std::to_array<LayerRow>({
    {"variance", "variance", "RGB", LayerSource::film, [](auto& in) -> bool& { return in.layers.variance; }},
    {"albedo", "albedo", "RGB", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.albedo; }},
    {"normal", "normal", "XYZ", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.normal; }},
    {"depth", "Z", "", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.depth; }},
    {"id", "id", "", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.id; }},
    {"material", "material", "", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.material_layer; }},
    {"part", "part", "", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.part_layer; }},
    {"lights", "light", "RGB", LayerSource::film, [](auto& in) -> bool& { return in.layers.lights; }},
    {"roughness", "roughness", "", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.roughness; }},
    {"metallic", "metallic", "", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.metallic; }},
    {"position", "position", "XYZ", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.position; }},
    {"mask", "mask", "", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.mask; }},
    {"shadow", "shadow", "", LayerSource::lobes, [](auto& in) -> bool& { return in.layers.shadow; }},
    {"diffuse", "diffuse", "RGB", LayerSource::lobes, [](auto& in) -> bool& { return in.layers.diffuse; }},
    {"specular", "specular", "RGB", LayerSource::lobes, [](auto& in) -> bool& { return in.layers.specular; }},
    {"emission", "emission", "RGB", LayerSource::lobes, [](auto& in) -> bool& { return in.layers.emission; }},
    {"flow", "flow", "XY", LayerSource::first_surfaces, [](auto& in) -> bool& { return in.layers.flow; }},
});
static_assert(layer_table.size() == sizeof(LayerChoice) / sizeof(bool) + 2, "each flag needs its row");

/// Null if no layer has that name.
constexpr const LayerRow* find_layer_row(std::string_view name) {
    for (const LayerRow& row : layer_table) {
        if (row.name == name) return &row;
    }
    return nullptr;
}

inline bool wants_layers_of(LayerSource source, const RenderOptions& options) {
    return std::ranges::any_of(layer_table,
                               [&](const LayerRow& row) { return row.source == source && row.is_chosen(options); });
}

/// A name that no layer has does not compile.
consteval LayerRow layer_row(std::string_view name) { return *find_layer_row(name); }

}  // namespace ibl
