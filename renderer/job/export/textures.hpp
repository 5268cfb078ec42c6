#pragma once

#include <map>
#include <vector>

#include "job/export/glb.hpp"
#include "scene/material.hpp"

namespace ibl::exporting {

/// One of a material's textures, and where a texture of glTF has it.
struct TextureChannel {
    Parameter parameter;
    int channel = 0;  ///< of a number
};

/// Packs a material's textures as glTF wants them, in PNGs of 8 bits.
class TextureWriter {
public:
    explicit TextureWriter(Glb& glb) : glb_(glb) {}

    /// Gives `owner` a textureInfo under `key`, unless the material has none of those textures. The first that it has
    /// gives the size, the wrapping and the coordinates.
    void attach(const Material& material, const std::vector<TextureChannel>& channels, Json& owner,
                std::string_view key);

private:
    std::size_t image_for(const Material& material, const std::vector<TextureChannel>& channels);

    Glb& glb_;
    std::map<std::uint64_t, std::size_t> images_;  ///< by what they were packed from
};

}  // namespace ibl::exporting
