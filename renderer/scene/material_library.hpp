#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/embedded_file.hpp"
#include "scene/material.hpp"

namespace ibl {

struct LibraryMaterial {
    std::string name;
    std::string family;
    std::string source;  ///< of its values
    Material material;   ///< whose lengths are relative to the size of its object
};

/// Those of assets/materials.json, in its order.
const std::vector<LibraryMaterial>& library_materials();

std::vector<std::string_view> library_material_names();

/// In any letter case. Null if there is none.
const Material* find_library_material(std::string_view name);

/// The build defines this.
std::span<const EmbeddedFile> embedded_assets();

}  // namespace ibl
