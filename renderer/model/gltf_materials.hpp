#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "model/gltf_document.hpp"
#include "model/model.hpp"

namespace ibl::gltf {

/// Adds materials to a model as they are asked for, and in the end the images that they use.
class LookReader {
public:
    LookReader(GltfDocument& document, Model& model) : document_(document), model_(model) {}

    /// The index among the model's looks. Material -1 is glTF's default one.
    std::uint32_t look_of(int material);

    void decode_images();

private:
    Model::Look read_look(const tinygltf::Material& source);
    void read_extensions(const tinygltf::ExtensionMap& extensions, Model::Look& look);
    std::optional<Texture> read_texture(int index, int uv_set, const tinygltf::Value& transform);

    GltfDocument& document_;
    Model& model_;
    std::map<int, std::uint32_t> looks_;   ///< from the file's indices to the model's
    std::map<int, std::uint32_t> images_;  ///< the same
};

}  // namespace ibl::gltf
