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
        glm::dmat4 transform{1};  ///< never singular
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
                model};
    }
};

}  // namespace ibl
