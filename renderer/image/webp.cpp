#include "image/webp.hpp"

#include <cerrno>
#include <cstring>
#include <memory>
#include <new>

#include <webp/decode.h>
#include <webp/demux.h>

namespace ibl::webp {
namespace {

const std::uint8_t* bytes_of(std::string_view file) { return reinterpret_cast<const std::uint8_t*>(file.data()); }

std::optional<std::string_view> chunk_named(const char* name, const WebPDemuxer& chunks) {
    WebPChunkIterator found{};
    if (WebPDemuxGetChunk(&chunks, name, 1, &found) == 0) return std::nullopt;
    const std::string_view bytes(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
    WebPDemuxReleaseChunkIterator(&found);
    return bytes;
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
    const WebPData data{bytes_of(file), file.size()};
    const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> chunks(WebPDemux(&data), WebPDemuxDelete);
    if (!chunks) source.fail("the file is damaged: its WebP chunks do not fit together");
    ImageClaim claim{.width = features.width, .height = features.height};
    if (const auto exif = chunk_named("EXIF", *chunks)) claim.orientation = exif_orientation(*exif);
    if (const auto profile = chunk_named("ICCP", *chunks)) claim.colors.icc.emplace(*profile);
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
