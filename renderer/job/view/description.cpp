#include "job/view/description.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "image/light_layers.hpp"
#include "scene/material_library.hpp"
#include "scene/material_traits.hpp"

namespace ibl::view {
namespace {

struct PlaceInFile {
    const Json* object = nullptr;
    std::string path;
    std::string path_of_dresser;  ///< the object itself, or the group whose material it takes
};

void list_objects(const Json& group, const std::string& above, const std::string& dresser,
                  std::vector<PlaceInFile>& places) {
    if (!group.contains("objects")) return;
    const Json& objects = group.at("objects");
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const std::string path = fmt::format("{}objects.{}.", above, i);
        const std::string own_dresser = objects[i].contains("material") ? path : dresser;
        if (objects[i].contains("objects")) {
            list_objects(objects[i], path, own_dresser, places);
        } else {
            places.push_back({&objects[i], path, own_dresser.empty() ? path : own_dresser});
        }
    }
}

/// An object's id is its place in this list, from 1.
std::vector<PlaceInFile> objects_of(const Json& file) {
    std::vector<PlaceInFile> places;
    list_objects(file, "", "", places);
    return places;
}

std::string name_of_model_material(const Scene& scene, std::size_t number) {
    for (const auto& model : scene.models) {
        if (number > 0 && number <= model->materials.size()) return model->materials[number - 1].name;
        number -= std::min(number, model->materials.size());
    }
    return "";
}

Json describe_parameter(const ParameterRow& row, const Material& material) {
    const bool is_color = row.kind == ParameterKind::color;
    const bool is_idle = row.key == "clearcoat_roughness" && material.is_initial("clearcoat");
    return {{"key", row.key},
            {"kind", is_color                           ? "color"
                     : row.kind == ParameterKind::flag  ? "flag"
                     : row.kind == ParameterKind::whole ? "whole"
                                                        : "number"},
            {"value", is_color ? list_of(material.color(row)) : Json(material.number(row))},
            {"low", row.low},
            {"high", row.high},
            {"textured", material.texture(row) != nullptr},
            {"is_usual", !is_idle && (!row.feature || !material.is_initial(row))},
            {"description", row.description}};
}

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("-_./=,:+").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
    std::string text = "'";
    for (const char letter : word) text += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return text + "'";
}

}  // namespace

Json describe_scene(const Scene& scene) {
    const Camera& camera = scene.camera;
    const Film& film = scene.film;
    Json panels = Json::array();
    for (const Panel& panel : scene.environment.panels)
        panels.push_back(
            {{"name", panel.name}, {"size", list_of(panel.size)}, {"is_disc", panel.shape == PanelShape::disc}});
    const auto number_or_auto = [](const std::optional<double>& number) {
        return number ? Json(*number) : Json("auto");
    };
    return {{"width", film.width},
            {"height", film.height},
            {"samples", scene.render.samples},
            {"camera",
             {{"type", projection_names.at(static_cast<std::size_t>(camera.type))},
              {"position", list_of(camera.position)},
              {"target", list_of(camera.target)},
              {"up", list_of(camera.up)},
              {"fov", camera.fov},
              {"view_height", camera.view_height},
              {"aperture", camera.aperture}}},
            {"exposure", number_or_auto(film.exposure)},
            {"tonemap", tonemap_names.at(static_cast<std::size_t>(film.tonemap))},
            {"tonemaps", tonemap_names},
            {"white_balance", film.white_balance ? number_or_auto(film.white_balance->kelvin) : Json(6500)},
            {"rotation", scene.environment.rotation},
            {"panels", panels}};
}

Json describe_material(const Scene& scene, const Json& file, const Object& object, std::uint32_t model_material) {
    const std::vector<PlaceInFile> places = objects_of(file);
    if (object.id == 0 || object.id > places.size()) return nullptr;
    const PlaceInFile& place = places[object.id - 1];
    const Material& material = scene.materials[object.material];
    const bool is_model = place.object->contains("file");
    const std::string own_name = is_model ? name_of_model_material(scene, model_material) : "";
    Json parameters = Json::array();
    for (const ParameterRow& row : parameter_table) {
        const bool is_for_textures = row.key.ends_with("_height") || row.key == "alpha_cutoff";
        if ((row.types & types::of(material.type())) != 0 && takes_constant(row) && !is_for_textures)
            parameters.push_back(describe_parameter(for_type(row, material.type()), material));
    }
    return {{"title", own_name.empty() ? place.object->value("name", place.object->value("type", "")) : own_name},
            {"path", is_model ? place.path + "edit." + (own_name.empty() ? "*" : own_name)
                              : place.path_of_dresser + "material"},
            {"is_model", is_model},
            {"type", material_type_names.at(static_cast<std::size_t>(material.type()))},
            {"types", {"diffuse", "pbr", "mirror", "glass", "unlit"}},
            {"presets", library_material_names()},
            {"parameters", parameters}};
}

std::optional<std::vector<Override>> overrides_for_gain(const Scene& scene, const Json& file, const std::string& group,
                                                        double gain) {
    std::vector<Override> overrides;
    if (group == map_group) return {{{"environment.intensity", text_of(scene.environment.intensity * gain)}}};
    const auto has_name = [&](const std::string& name) {
        return name == group || (name.empty() && group == other_group);
    };
    const auto scale_intensities = [&](const Json& section, const std::string& key, std::string_view path) {
        const Json list = section.value(key, Json::array());
        for (std::size_t i = 0; i < list.size(); ++i) {
            if (has_name(list[i].value("name", "")))
                overrides.push_back(
                    {fmt::format("{}.{}.intensity", path, i), text_of(list[i].value("intensity", 1.0) * gain)});
        }
    };
    scale_intensities(file.at("environment"), "panels", "environment.panels");
    scale_intensities(file, "lights", "lights");
    if (std::ranges::any_of(scene.lights,
                            [&](const PunctualLight& light) { return light.is_in_model && has_name(light.name); }))
        return std::nullopt;

    const std::vector<PlaceInFile> places = objects_of(file);
    bool has_keys = true;
    const auto scale_emissions = [&](const auto& objects) {
        for (const Object& object : objects) {
            const Material& material = scene.materials[object.material];
            if (!emits(material) || object.id == 0 || object.id > places.size()) continue;
            const PlaceInFile& place = places[object.id - 1];
            if (!has_name(place.object->value("name", ""))) continue;
            has_keys = has_keys && place.object->contains("material") && !place.object->contains("edit") &&
                       material.texture("emission") == nullptr;
            overrides.push_back({place.path + "material.emission",
                                 text_of(list_of(material.color("emission") * static_cast<float>(gain)))});
        }
    };
    scale_emissions(scene.spheres);
    scale_emissions(scene.planes);
    scale_emissions(scene.instances);
    return has_keys ? std::optional(overrides) : std::nullopt;
}

std::string command_line(std::span<const std::string> words, std::span<const Override> overrides) {
    std::string line;
    for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
    for (const Override& change : overrides) line += " --set " + shell_word(change.path + '=' + change.value);
    return line;
}

}  // namespace ibl::view
