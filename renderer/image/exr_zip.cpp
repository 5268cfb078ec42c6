#include "image/exr_zip.hpp"

#include <memory>

#include <libdeflate.h>

namespace ibl {

std::vector<std::uint8_t> zip_exr_block(const BulkVector<std::uint8_t>& block) {
    // The format takes the even bytes and then the odd ones, each less the one before it.
    const std::size_t half = block.size() / 2;
    BulkVector<std::uint8_t> steps(block.size());
    const std::uint8_t* from = block.data();
    std::uint8_t* to = steps.data();
    to[0] = from[0];
    to[half] = static_cast<std::uint8_t>(from[1] - from[2 * half - 2] + 128);
    for (std::size_t i = 1; i < half; ++i) {
        to[i] = static_cast<std::uint8_t>(from[2 * i] - from[2 * i - 2] + 128);
        to[half + i] = static_cast<std::uint8_t>(from[2 * i + 1] - from[2 * i - 1] + 128);
    }

    constexpr int fastest_level = 1;  // on a render's noise, higher levels gain nothing
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    BulkVector<std::uint8_t> packed(block.size() - 1);
    packed.resize(libdeflate_zlib_compress(compressor.get(), steps.data(), steps.size(), packed.data(), packed.size()));
    const BulkVector<std::uint8_t>& stored = packed.empty() ? block : packed;  // it did not shrink
    return {stored.begin(), stored.end()};
}

}  // namespace ibl
