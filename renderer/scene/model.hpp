#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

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
    struct Part {
        std::uint32_t mesh = 0;
        std::uint32_t material = 0;
        glm::dmat4 transform{1};  ///< never singular
    };

    std::vector<Part> parts;
    std::vector<Mesh> meshes;
    std::vector<PunctualLight> lights;
    std::vector<NamedMaterial> materials;
    std::vector<std::shared_ptr<const TextureImage>> images;  ///< of those materials
    std::vector<std::filesystem::path> files;                 ///< every file that was read
};

}  // namespace ibl
