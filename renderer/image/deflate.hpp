#pragma once

#include <cstddef>
#include <span>

namespace ibl {

/// Makes a zlib stream, as EXR and PNG hold. Returns its size, or 0 if it does not fit in `out`.
std::size_t deflate_quickly(std::span<const unsigned char> bytes, std::span<unsigned char> out);

}  // namespace ibl
