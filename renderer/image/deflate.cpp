#include "image/deflate.hpp"

#include <memory>

#include <libdeflate.h>

namespace ibl {

std::size_t deflate_quickly(std::span<const unsigned char> bytes, std::span<unsigned char> out) {
    // On a render's noise, higher levels gain nothing, and zlib takes over twice as long for the same size.
    constexpr int fastest_level = 1;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
    if (!compressor) return 0;
    return libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), out.data(), out.size());
}

}  // namespace ibl
