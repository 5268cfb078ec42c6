#pragma once

#include <cstdint>
#include <vector>

#include "core/bulk_vector.hpp"

namespace ibl {

constexpr int exr_zip_rows = 16;  ///< in one block

/// One block as an EXR with ZIP compression stores it. OpenEXR 3.1 would call zlib, which takes over twice as long.
std::vector<std::uint8_t> zip_exr_block(const BulkVector<std::uint8_t>& block);

}  // namespace ibl
