#pragma once

#include <map>

#include "model/model_images.hpp"
#include "model/obj/mtl_parser.hpp"

namespace ibl {

/// Makes the materials of .mtl files, with their maps.
class MtlTextures {
public:
    MtlTextures(CompanionFiles& files, ModelImages& images, const WarningSink& warn)
        : files_(files), images_(images), warn_(warn) {}

    Material material(const MtlDefinition& mtl, bool vertex_colors);

private:
    struct Found {
        MtlMap options;
        Texture texture;
    };

    /// Nothing if there is no such key. Throws InputError if the image is missing or unreadable.
    std::optional<Found> required(const MtlDefinition& mtl, const std::string& key);
    /// Warns instead, unless the file is one that the model may not name.
    std::optional<Found> optional(const MtlDefinition& mtl, const std::string& key);

    void multiply(Material& material, Parameter parameter, const std::optional<Found>& map, int channel = 0);
    void add_relief(Material& material, const MtlDefinition& mtl);
    void add_mask(Material& material, const MtlDefinition& mtl);
    void add_finish(Material& material, const MtlDefinition& mtl);
    void add_highlight(Material& material, const MtlDefinition& mtl, const Found& map);

    CompanionFiles& files_;
    ModelImages& images_;
    const WarningSink& warn_;
    std::map<const TextureImage*, int> mask_channels_;
};

}  // namespace ibl
