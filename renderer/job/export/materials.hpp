#pragma once

#include <set>

#include "job/export/textures.hpp"

namespace ibl::exporting {

/// The material in glTF's terms. `lost` receives the keys that those cannot say.
Json material_as_json(const Material& given, Glb& glb, TextureWriter& textures, std::set<std::string>& lost);

}  // namespace ibl::exporting
