#include "core/hash.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ibl {

Hasher& Hasher::add_bytes(std::span<const std::byte> bytes) {
    state_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), state_);
    return *this;
}

std::string Hasher::hex() const { return fmt::format("{:016x}", state_); }

}  // namespace ibl
