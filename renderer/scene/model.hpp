#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "core/file_lookup.hpp"
#include "scene/light.hpp"
#include "scene/material.hpp"
#include "scene/mesh.hpp"

namespace ibl {

struct Model;

/// Makes the poses of a model's clips.
class Animator {
public:
    virtual ~Animator() = default;
    /// Before its start and after its end, a clip stands still. Any thread may ask. Throws InputError.
    virtual Model pose(const std::shared_ptr<const Model>& model, std::size_t clip, double seconds) const = 0;
};

enum class UpAxis { y, z, x };

/// A model file's content, whatever its format. Indices refer to its own lists.
struct Model {
    struct NamedMaterial {
        std::string name;
        Material material;
    };
    struct Camera {
        std::string name;  ///< its own, or else its node's, or else its index
        std::string node_name;
        std::optional<glm::dmat4> transform;  ///< it looks along its -Z; nothing if no node shows it
        bool is_orthographic = false;
        double fov = 0;  ///< vertical, in degrees
        double view_height = 0;
    };
    /// All that the file has, whether shown or not.
    struct Names {
        std::vector<std::string> materials;
        std::vector<std::string> variants;
        std::vector<std::string> lights;
        std::vector<std::string> extensions;
    };
    struct Part {
        std::uint32_t mesh = 0;
        std::uint32_t material = 0;
        glm::dmat4 transform{1};   ///< never singular
        std::uint32_t motion = 0;  ///< 0 unless a clip moves it; then it has the same number in all that clip's poses
    };
    struct Clip {
        std::string name;  ///< its own, or else its index
        double seconds = 0;
    };

    std::vector<Part> parts;
    std::vector<Mesh> meshes;
    std::vector<PunctualLight> lights;
    std::vector<Camera> cameras;
    Names names;
    std::vector<NamedMaterial> materials;
    std::vector<std::shared_ptr<const TextureImage>> images;  ///< of those materials
    std::vector<std::filesystem::path> files;                 ///< every file that was read
    std::vector<FileLookup> lookups;        ///< for the files that it names, whether they were found or not
    std::shared_ptr<const Model> original;  ///< of which this is another form, so that it need not be read again
    UpAxis up = UpAxis::y;                  ///< the file's axis that has been turned to +Y
    std::vector<Clip> clips;
    std::shared_ptr<const Animator> animator;  ///< if it has clips, and is no other form
    bool is_pose = false;                      ///< then those of its meshes that have not changed are empty

    /// Whether the mesh is its own, and not the original's.
    bool holds_mesh(std::size_t index) const { return !is_pose || !meshes[index].positions.empty(); }
    const Mesh& mesh(std::size_t index) const { return holds_mesh(index) ? meshes[index] : original->meshes[index]; }

    /// A model with all that `model` has but its parts and its meshes.
    static Model form_of(const std::shared_ptr<const Model>& model) {
        return {{},
                {},
                model->lights,
                model->cameras,
                model->names,
                model->materials,
                model->images,
                model->files,
                model->lookups,
                model,
                model->up,
                model->clips};
    }
};

}  // namespace ibl
