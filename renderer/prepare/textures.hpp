#pragma once

#include <cstdint>

#include "scene/scene.hpp"
#include "shared/texture.h"

namespace ibl {

struct PreparedTextures {
    BulkVector<kernel::Texturing> texturings;
    BulkVector<std::uint8_t> texels;
};

PreparedTextures prepare_textures(const Scene& scene);

}  // namespace ibl
