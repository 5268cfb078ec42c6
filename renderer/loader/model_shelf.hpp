#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "loader/material_reader.hpp"
#include "model/model.hpp"

namespace ibl::loader {

/// Adds models to a scene. A file is read once, and its meshes and images are stored once, however often it is placed.
class ModelShelf {
public:
    ModelShelf(Scene& scene, const WarningSink& warn) : scene_(scene), warn_(warn) {}

    /// Throws InputError.
    void load(const std::filesystem::path& file) { shelved(file); }

    /// With `material` for all its parts; or else with its own, less those that the scene has one of the same name for.
    /// Throws InputError.
    void place(const std::filesystem::path& file, const Object& object, const std::optional<Material>& material,
               MaterialReader& materials);

    /// The same for its lights, `factor` times as bright.
    void place_lights(const std::filesystem::path& file, const Object& object, double factor);

private:
    struct Shelved {
        std::shared_ptr<const Model> model;
        std::uint32_t first_mesh = 0;
        std::uint32_t first_material = 0;
        std::string fault;
    };

    const Shelved& shelved(const std::filesystem::path& file);
    void add_to_scene(Shelved& entry, const std::filesystem::path& file);

    Scene& scene_;
    const WarningSink& warn_;
    std::map<std::filesystem::path, Shelved> by_file_;
    std::uint32_t materials_ = 0;
    std::int64_t triangles_ = 0;
    std::int64_t texels_ = 0;
};

}  // namespace ibl::loader
