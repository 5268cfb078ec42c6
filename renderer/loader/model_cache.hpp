#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "loader/material_reader.hpp"
#include "loader/model_choices.hpp"
#include "model/array/array.hpp"
#include "model/model.hpp"
#include "scene/flat_mesh.hpp"

namespace ibl::loader {

/// Adds models to a scene. A file is read and stored once for each form in use, however often it is placed.
class ModelCache {
public:
    struct Entry {
        std::shared_ptr<const Model> model;
        std::uint32_t first_mesh = 0;
        std::uint32_t first_material = 0;
        std::string name;
        std::string fault;
        std::shared_ptr<const Mesh> envelope;  ///< if it plays a clip
    };

    /// All clips are played `delay` seconds later than their meshes say.
    ModelCache(Scene& scene, TextureBudget& budget, const WarningSink& warn, double delay = 0)
        : scene_(scene), budget_(budget), warn_(warn), delay_(delay) {}

    TextureBudget& budget() { return budget_; }

    /// Which of the forms that one file can take.
    struct Form {
        std::string variant;
        int subdivisions = 0;
        std::optional<std::size_t> clip;
        double seconds = 0;

        auto operator<=>(const Form&) const = default;
    };

    /// Throws InputError.
    const Entry& load(const std::filesystem::path& file, const Form& form);

    /// Likewise.
    const Entry& load(const MeshArrays& arrays, int subdivisions);

    const Entry& rectangle();

    /// A `flattening` takes the place of the object's transform, and needs flat parts. Throws InputError.
    void place(const Entry& entry, const Object& object, const std::optional<glm::dmat4>& flattening,
               const Replacements& replacements, MaterialReader& materials, bool is_hidden);

    bool plays_clips() const { return plays_clips_; }

    /// In a copy of the scene, puts all that each model reaches during its clip in the place of its pose.
    void put_envelopes_in(Scene& outline) const;

    /// The camera of a model that the scene is seen through, in the scene's axes.
    std::optional<Model::Camera>& camera() { return camera_; }

    /// The same for its lights, `factor` times as bright. They light it as they did before it was scaled by `scale`.
    void place_lights(const Model& model, const glm::dmat4& above, double factor, double scale);

private:
    void add_to_scene(Entry& entry, const std::string& name);
    glm::dmat4 flat_transform(const glm::dmat4& flattening, std::uint32_t mesh);
    void warn_of_missing_tiles(const Entry& entry, std::uint32_t mesh, const Material& material);

    Scene& scene_;
    TextureBudget& budget_;
    const WarningSink& warn_;
    double delay_;
    bool plays_clips_ = false;
    std::map<std::uint32_t, std::pair<Object, std::shared_ptr<const Mesh>>> envelopes_;  ///< by their objects' ids
    std::map<std::pair<std::filesystem::path, Form>, Entry> by_file_;
    std::map<std::uint32_t, std::optional<MeshPlane>> planes_;  ///< of the meshes that were flattened
    std::map<std::pair<MeshArrays, int>, Entry> by_arrays_;
    Entry rectangle_;
    std::optional<Model::Camera> camera_;
    std::uint32_t materials_ = 0;
    std::int64_t triangles_ = 0;
    std::set<std::tuple<std::uint32_t, const TextureImage*>> tiles_checked_;  ///< by mesh
};

}  // namespace ibl::loader
