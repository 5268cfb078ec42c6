#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "model/gltf/document.hpp"
#include "model/model.hpp"

namespace ibl::gltf {

/// Gives a model the materials that it uses, and their images.
class MaterialTranslator {
public:
    MaterialTranslator(GltfDocument& document, Model& model) : document_(document), model_(model) {}

    /// The index that it will have among the model's. Material -1 is glTF's default one.
    std::uint32_t index_of(int material);

    /// Adds all that were asked for.
    void add_to_model();

private:
    Material translate(const tinygltf::Material& source);
    void read_extensions(const tinygltf::ExtensionMap& extensions, Material& material);
    void read_scatter(const tinygltf::ExtensionMap& extensions, Material& material);
    void read_specular_glossiness(const tinygltf::Value& owner, Material& material);
    /// `use` is a textureInfo, or null.
    void attach_texture(Parameter parameter, const tinygltf::Value& use, int channel, Material& material);
    std::optional<Texture> read_texture(int index, int uv_set, const tinygltf::Value& transform);
    void decode_images();

    GltfDocument& document_;
    Model& model_;
    std::vector<int> used_;
    std::map<int, std::uint32_t> indices_;  ///< from the file's to the model's
    std::map<int, std::size_t> images_;     ///< the same
};

}  // namespace ibl::gltf
