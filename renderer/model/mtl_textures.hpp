#pragma once

#include <map>

#include "model/model.hpp"
#include "model/mtl_parser.hpp"

namespace ibl {

/// Lays the maps of .mtl files on materials, and adds each image to the model once.
class MtlTextures {
public:
    MtlTextures(Model& model, const WarningSink& warn) : model_(model), warn_(warn) {}

    void add_to(Material& material, const MtlDefinition& mtl);

private:
    struct Found {
        MtlMap options;
        Texture texture;
    };

    /// Nothing if there is no such key. Throws InputError if the image is missing or unreadable.
    std::optional<Found> required(const MtlDefinition& mtl, const std::string& key);
    /// Warns instead.
    std::optional<Found> optional(const MtlDefinition& mtl, const std::string& key);

    void multiply(Material& material, Parameter parameter, const std::optional<Found>& map, int channel = 0);
    void add_relief(Material& material, const MtlDefinition& mtl);
    void add_mask(Material& material, const MtlDefinition& mtl);
    void add_finish(Material& material, const MtlDefinition& mtl);

    Model& model_;
    const WarningSink& warn_;
    std::map<std::filesystem::path, std::shared_ptr<const TextureImage>> images_;
    std::map<const TextureImage*, int> mask_channels_;
};

}  // namespace ibl
