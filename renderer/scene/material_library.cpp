#include "scene/material_library.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace ibl {
namespace {

Material material_from(const nlohmann::ordered_json& keys) {
    const auto type =  // NOLINT(readability-qualified-auto): an iterator
        std::ranges::find(material_type_names, keys.at("type").get<std::string>());
    Material material(static_cast<MaterialType>(type - material_type_names.begin()));
    for (const ParameterRow& row : parameter_table) {
        const auto value = keys.find(row.key);
        if (value == keys.end()) continue;
        const auto channel = [&](std::size_t i) { return (value->is_array() ? value->at(i) : *value).get<float>(); };
        material.set(row, Color(channel(0), channel(1), channel(2)));
    }
    return material.set("distance_is_relative", keys.contains("attenuation_distance") ? 1 : 0)
        .set("radius_is_relative", keys.contains("subsurface_radius") ? 1 : 0);
}

}  // namespace

const std::vector<LibraryMaterial>& library_materials() {
    static const std::vector<LibraryMaterial> library = [] {
        const auto file = nlohmann::ordered_json::parse(embedded_assets().front().content);
        std::vector<LibraryMaterial> all;
        for (const auto& family : file.at("families").items()) {
            for (const auto& entry : family.value().items()) {
                const std::string source = file.at("sources").at(entry.value().at("source").get<std::string>());
                all.push_back({entry.key(), family.key(), source, material_from(entry.value())});
            }
        }
        return all;
    }();
    return library;
}

std::vector<std::string_view> library_material_names() {
    std::vector<std::string_view> names;
    for (const LibraryMaterial& entry : library_materials()) names.push_back(entry.name);
    return names;
}

const Material* find_library_material(std::string_view name) {
    const auto found = std::ranges::find(library_materials(), lower_case(name), &LibraryMaterial::name);
    return found == library_materials().end() ? nullptr : &found->material;
}

}  // namespace ibl
