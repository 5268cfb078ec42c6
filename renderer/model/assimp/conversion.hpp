#pragma once

#include <string>
#include <string_view>

#include "model/formats.hpp"
#include "scene/model.hpp"

namespace ibl::assimp {

struct Converted {
    std::string glb;  ///< in metres where the format has a unit, and with +Y up
    UpAxis up = UpAxis::y;
};

/// Assimp may crash or hang in this. It opens no file. `metres` is the unit of a 3MF, which Assimp ignores. Throws
/// std::runtime_error with the cause alone.
Converted convert_to_glb(std::string_view bytes, ModelFormat format, double metres);

}  // namespace ibl::assimp
