#pragma once

#include "loader/material_reader.hpp"

namespace ibl::loader {

/// Notes the faults of `keys` as those of a material of `usual_type`, unless they name a type themselves.
void check_edit(const Value& keys, MaterialType usual_type, MaterialReader& reader);

/// `material` with `keys` in place of its own. Those that its type lacks are passed over.
Material edited(const Material& material, const Value& keys, MaterialReader& reader);

}  // namespace ibl::loader
