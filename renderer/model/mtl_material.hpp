#pragma once

#include "model/mtl_parser.hpp"
#include "scene/material.hpp"

namespace ibl {

/// Blender gives `illum`, `Ka`, `Tf`, `map_Ns` and `map_refl` meanings of its own.
bool is_from_blender(const MtlDefinition& mtl);

/// Without its textures.
Material mtl_material(const MtlDefinition& mtl, bool vertex_colors);

}  // namespace ibl
