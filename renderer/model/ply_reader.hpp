#pragma once

#include <string_view>

#include "model/model.hpp"

namespace ibl {

/// The mesh in a PLY file's bytes. Throws an InputError that names `file`.
Mesh decode_ply(std::string_view bytes, const std::string& file);

}  // namespace ibl
