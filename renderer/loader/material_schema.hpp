#pragma once

#include <string>

namespace ibl::loader {

/// The text of scenes/scene.schema.json, with its definition of a material written anew from the table of parameters.
std::string with_material_schema(std::string schema);

}  // namespace ibl::loader
