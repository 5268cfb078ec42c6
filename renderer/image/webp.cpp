#include "image/webp.hpp"

#include <cerrno>
#include <cstring>
#include <new>

#include <webp/decode.h>

namespace ibl::webp {
namespace {

const std::uint8_t* bytes_of(std::string_view file) { return reinterpret_cast<const std::uint8_t*>(file.data()); }

/// Each chunk is a name, a length and its bytes, padded to an even number.
std::optional<std::string_view> chunk_named(std::string_view name, std::string_view file) {
    for (std::uint64_t start = 12; start + 8 <= file.size();) {
        std::uint32_t length = 0;
        std::memcpy(&length, &file[start + 4], sizeof length);
        if (file.substr(start, 4) == name) return file.substr(start + 8, length);
        start += std::uint64_t{8} + length + length % 2;
    }
    return std::nullopt;
}

}  // namespace

ImageClaim survey(std::string_view file, const ImageSource& source) {
    constexpr std::size_t riff_header = 8;
    std::uint32_t length = 0;
    std::memcpy(&length, &file[4], sizeof length);
    if (length > file.size() - riff_header) source.fail_cut_short();
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(bytes_of(file), file.size(), &features) != VP8_STATUS_OK)
        source.fail("the file is damaged: its WebP header is not valid, or claims a size that its image cannot have");
    if (features.has_animation != 0) source.fail("an animated WebP cannot be a texture");
    ImageClaim claim{.width = features.width, .height = features.height};
    if (const auto exif = chunk_named("EXIF", file)) claim.orientation = exif_orientation(*exif);
    if (const auto profile = chunk_named("ICCP", file)) claim.colors.icc.emplace(*profile);
    return claim;
}

BulkVector<std::uint8_t> decode_rgba(std::string_view file, const ImageSource& source, const ImageClaim& claim) {
    BulkVector<std::uint8_t> pixels(static_cast<std::size_t>(4 * claim.width * claim.height));
    WebPDecoderConfig config{};
    WebPInitDecoderConfig(&config);
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {pixels.data(), static_cast<int>(4 * claim.width), pixels.size()};
    // It calls some failed allocations an error of the stream.
    errno = 0;
    const VP8StatusCode status = WebPDecode(bytes_of(file), file.size(), &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY || (status != VP8_STATUS_OK && errno == ENOMEM)) throw std::bad_alloc();
    if (status != VP8_STATUS_OK) source.fail("the file is damaged: its WebP stream cannot be decoded");
    return pixels;
}

}  // namespace ibl::webp
