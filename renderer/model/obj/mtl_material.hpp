#pragma once

#include "model/obj/mtl_parser.hpp"
#include "scene/material.hpp"

namespace ibl {

/// Blender gives `illum`, `Ka`, `Tf`, `map_Ns` and `map_refl` meanings of its own.
bool is_from_blender(const MtlDefinition& mtl);

/// The format's own mirror: traced reflections of the colour Ks, over next to nothing.
bool is_mtl_mirror(const MtlDefinition& mtl);

/// Without its textures. `has_highlight_map`: its `map_Ks` could be read.
Material mtl_material(const MtlDefinition& mtl, bool vertex_colors, bool has_highlight_map);

}  // namespace ibl
