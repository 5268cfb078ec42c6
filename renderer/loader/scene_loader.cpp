#include "loader/scene_loader.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "loader/object_reader.hpp"
#include "loader/overrides.hpp"
#include "loader/scene_text.hpp"
#include "loader/section.hpp"
#include "loader/settings_reader.hpp"

namespace ibl {
namespace loader {
namespace {

/// A newer file is refused at once: its new keys would only bury the cause.
void check_version(const Value& value) {
    constexpr double newest_version = 1;
    const std::optional<double> version = value.whole_number({1, 1e9});
    if (!version || *version <= newest_version) return;
    value.fail(fmt::format("this program reads version {}; version {} needs a newer one", newest_version, *version));
    value.document().throw_if_failed();
}

Scene read_scene(const Value& root) {
    Section section(root);
    Scene scene;
    if (const auto version = section.find("version")) check_version(*version);
    if (const auto camera = section.find("camera")) scene.camera = read_camera(*camera);
    if (const auto film = section.find("film")) scene.film = read_film(*film);
    if (const auto render = section.find("render")) scene.render = read_render_settings(*render);
    if (const auto environment = section.require("environment", R"(give it a map's "file" or a constant "color")")) {
        scene.environment = read_environment(*environment);
    }
    const std::optional<Value> materials = section.find("materials");
    read_objects(section.find("objects"), materials, scene);
    for (const std::string_view remark : {"name", "description", "$schema"}) section.find(remark);
    section.reject_other_keys();
    return scene;
}

}  // namespace
}  // namespace loader

Scene load_scene(const std::filesystem::path& file, const std::vector<Override>& overrides, const WarningSink& warn) {
    loader::check_scene_size(readable_size(file), file);
    return parse_scene(read_file(file), file, overrides, warn);
}

Scene parse_scene(std::string text, const std::filesystem::path& file, const std::vector<Override>& overrides,
                  const WarningSink& warn) {
    loader::Document document(std::move(text), file, warn);
    const loader::Value root(document, document.root());
    if (!root.expect(loader::Kind::map)) document.throw_if_failed();
    for (const Override& change : overrides) loader::apply_override(document, change);
    Scene scene = loader::read_scene(root);
    document.throw_if_failed();
    return scene;
}

std::filesystem::path peek_map_file(const std::filesystem::path& file, const std::vector<Override>& overrides) try {
    loader::check_scene_size(readable_size(file), file);
    const WarningSink silent = Observer().warn;
    loader::Document document(read_file(file), file, silent);
    const loader::Value root(document, document.root());
    if (!root.expect(loader::Kind::map)) return {};
    for (const Override& change : overrides) loader::apply_override(document, change);
    loader::Section section(root);
    const std::optional<loader::Value> environment = section.find("environment");
    return environment ? loader::read_environment(*environment).file : std::filesystem::path();
} catch (const InputError&) {
    return {};
}

}  // namespace ibl
