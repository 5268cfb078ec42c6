#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ibl/observer.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// A model file's content, whatever its format. Indices refer to its own lists.
struct Model {
    struct Look {
        std::string name;
        Material material;
        Texturing texturing;
    };
    struct Part {
        std::uint32_t mesh = 0;
        std::uint32_t look = 0;
        glm::dmat4 transform{1};  ///< never singular
    };

    std::vector<Part> parts;
    std::vector<Mesh> meshes;
    std::vector<Look> looks;
    std::vector<TextureImage> images;
    std::vector<std::filesystem::path> files;  ///< every file that was read
};

// Each throws an InputError that names the file and the cause. Their meshes are as the file has them, except that every
// attribute is empty or as long as the positions; `load_model` checks indices and values, and drops degenerate
// triangles.
Model read_gltf(const std::filesystem::path& file, const WarningSink& warn);
Model read_obj(const std::filesystem::path& file, const WarningSink& warn);
Model read_ply(const std::filesystem::path& file, const WarningSink& warn);

/// Any of those, ready to be added to a scene.
Model load_model(const std::filesystem::path& file, const WarningSink& warn);

}  // namespace ibl
