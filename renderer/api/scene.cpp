#include "ibl/scene.hpp"

#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "api/contents.hpp"
#include "core/text.hpp"
#include "job/output/image_writer.hpp"
#include "loader/scene_loader.hpp"

namespace ibl {
namespace {

/// The map is read at each render, by when the current folder may have changed.
LoadedScene share_scene(Scene scene) {
    std::filesystem::path& map = scene.environment.file;
    if (!map.empty()) map = std::filesystem::absolute(map);
    return LoadedScene(std::make_shared<LoadedScene::Content>(LoadedScene::Content{std::move(scene)}));
}

std::string json_text(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// A line for each object, so that an error's line tells which one it is.
std::string object_line(nlohmann::json object, std::string_view material) {
    if (!material.empty()) {
        const nlohmann::json parsed = nlohmann::json::parse(material, nullptr, false, true);
        object["material"] = parsed.is_object() ? parsed : nlohmann::json(material);
    }
    return json_text(object) + ",\n";
}

}  // namespace

LoadedScene::LoadedScene(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

LoadedScene LoadedScene::from_file(const std::filesystem::path& file, const std::vector<Setting>& settings,
                                   const WarningSink& warn) {
    return share_scene(load_scene(file, settings, or_silence(warn)));
}

LoadedScene LoadedScene::from_json(std::string text, const std::vector<Setting>& settings, const WarningSink& warn) {
    return share_scene(parse_scene(std::move(text), "scene", settings, or_silence(warn)));
}

LoadedScene LoadedScene::from_sources(const SceneSources& sources, const WarningSink& warn) {
    const auto& [file, text, overrides, arrays, allowed_folders] = sources;
    return share_scene(text ? parse_scene(*text, file, overrides, or_silence(warn), arrays, allowed_folders)
                            : load_scene(file, overrides, or_silence(warn), arrays, allowed_folders));
}

std::string printed_scene(const std::filesystem::path& file, const JobOptions& options, const WarningSink& warn) {
    return scene_as_text(file, with_backplate_settled(options, true, or_silence(warn)).overrides, or_silence(warn),
                         options.allowed_folders);
}

SceneBuilder& SceneBuilder::look(const Triple& position, const Triple& target) {
    return set("camera.position", json_text(position)).set("camera.target", json_text(target));
}

SceneBuilder& SceneBuilder::light_with(const std::filesystem::path& map) {
    return set("environment.file", json_text(to_utf8(map)));
}

SceneBuilder& SceneBuilder::add_sphere(const Triple& center, double radius, std::string_view material) {
    objects_ += object_line({{"type", "sphere"}, {"center", center}, {"radius", radius}}, material);
    return *this;
}

SceneBuilder& SceneBuilder::add_plane(const Triple& point, const Triple& normal, std::string_view material) {
    objects_ += object_line({{"type", "plane"}, {"point", point}, {"normal", normal}}, material);
    return *this;
}

SceneBuilder& SceneBuilder::add_mesh(const std::filesystem::path& model, std::string_view material) {
    objects_ += object_line({{"type", "mesh"}, {"file", to_utf8(model)}}, material);
    return *this;
}

SceneBuilder& SceneBuilder::allow_files(std::filesystem::path folder) {
    allowed_folders_.push_back(std::move(folder));
    return *this;
}

SceneBuilder& SceneBuilder::set(std::string path, std::string value) {
    settings_.push_back({std::move(path), std::move(value)});
    return *this;
}

LoadedScene SceneBuilder::build(const WarningSink& warn) const {
    return LoadedScene::from_sources(
        {.file = "scene",
         .text = fmt::format(R"({{"environment": {{"color": 1}}, "objects": [{}]}})", objects_),
         .overrides = settings_,
         .allowed_folders = allowed_folders_},
        warn);
}

}  // namespace ibl
