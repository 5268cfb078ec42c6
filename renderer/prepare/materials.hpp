#pragma once

#include <span>

#include "prepare/texels.hpp"
#include "scene/material.hpp"
#include "shared/texture.h"

namespace ibl {

struct PreparedMaterials {
    BulkVector<glm::vec4> rows;
    BulkVector<kernel::Texture> textures;
};

/// A hash of the materials.
std::uint64_t inputs_of_materials(std::span<const Material> materials);

/// Each gets `rows_each` rows.
PreparedMaterials prepare_materials(std::span<const Material> materials, int rows_each, const TexelLayout& texels);

}  // namespace ibl
