#pragma once

#include <cstddef>
#include <span>

namespace ibl {

/// Makes a zlib stream of bytes that are already differences between neighbours, as those of EXR and PNG are.
/// Returns its size, or 0 if it does not fit in `out`.
std::size_t deflate_differences(std::span<const unsigned char> bytes, std::span<unsigned char> out);

}  // namespace ibl
