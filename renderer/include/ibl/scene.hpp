#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/array.hpp"
#include "ibl/export.hpp"
#include "ibl/observer.hpp"
#include "ibl/options.hpp"

// Scenes have the keys and defaults of scene files, and are checked like them. All text is UTF-8.
namespace ibl {

/// All that a scene is made from.
struct SceneSources {
    std::filesystem::path file;       ///< a scene file, or a model or a map that stands for one
    std::optional<std::string> text;  ///< stands for that file's content, so that it need not exist
    std::vector<Override> overrides;
    Arrays arrays;
    std::vector<std::filesystem::path> allowed_folders{};  ///< as in JobOptions
};

/// A checked scene with its models, but not yet its map. Copies share it, and it never changes.
class IBL_API LoadedScene {
public:
    /// A scene file, or a model or a map that stands for one. Throws an InputError that lists every fault.
    static LoadedScene from_file(const std::filesystem::path& file, const std::vector<Setting>& settings = {},
                                 const WarningSink& warn = {});

    /// The text of a scene file. Paths in it are relative to the current folder.
    static LoadedScene from_json(std::string text, const std::vector<Setting>& settings = {},
                                 const WarningSink& warn = {});

    /// While an earlier scene is held, the models and textures that it shares with this one are not read again.
    static LoadedScene from_sources(const SceneSources& sources, const WarningSink& warn = {});

    /// Private to the library.
    struct Content;
    explicit LoadedScene(std::shared_ptr<const Content> content);
    const Content& content() const { return *content_; }

private:
    std::shared_ptr<const Content> content_;
};

/// The scene file that `file` with these options comes to: it renders the same pixels without their overrides, from any
/// folder. Throws InputError.
IBL_API std::string printed_scene(const std::filesystem::path& file, const JobOptions& options = {},
                                  const WarningSink& warn = {});

/// A material of the built-in library, which a scene can name.
struct MaterialPreset {
    std::string name;
    std::string family;  ///< such as `metal`
    std::string source;  ///< of its values
};

IBL_API std::vector<MaterialPreset> material_presets();

using Triple = std::array<double, 3>;

/// Puts a scene together. It starts empty, under a white sky.
///
/// A `material` is written as in a scene file: R"({"type": "glass", "ior": 1.33})", or the name of one that is `set`
/// under `materials`. An empty one is the default: diffuse, or a model's own.
class IBL_API SceneBuilder {
public:
    SceneBuilder& look(const Triple& position, const Triple& target);
    SceneBuilder& light_with(const std::filesystem::path& map);
    SceneBuilder& add_sphere(const Triple& center, double radius, std::string_view material = {});
    SceneBuilder& add_plane(const Triple& point, const Triple& normal, std::string_view material = {});
    SceneBuilder& add_mesh(const std::filesystem::path& model, std::string_view material = {});

    /// Lets the models name the files in and below this folder too.
    SceneBuilder& allow_files(std::filesystem::path folder);

    /// Any other value, as a Setting. These apply in order, after all objects are added.
    SceneBuilder& set(std::string path, std::string value);

    /// Throws an InputError that lists every fault.
    LoadedScene build(const WarningSink& warn = {}) const;

private:
    std::string objects_;
    std::vector<Setting> settings_;
    std::vector<std::filesystem::path> allowed_folders_;
};

}  // namespace ibl
