#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <spng.h>
#include <zlib.h>

#include "ibl/error.hpp"
#include "image/color_profile.hpp"
#include "image/formats.hpp"
#include "image/stb_codec.hpp"

namespace ibl {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t signature_size = 8;
/// The signature and the IHDR chunk, which always comes first.
constexpr std::size_t header_size = 33;

/// stb_image ignores checksums, and would decode a damaged file to wrong pixels.
/// Returns where its pixels start.
std::uint64_t check_chunks(ImageSource& source, ImageClaim& claim) {
    std::uint64_t pixels_start = 0;
    source.seek(signature_size);
    for (bool ended = false; !ended;) {
        const std::uint64_t start = source.position();
        const std::size_t length = stb::big_endian(source.take(4));
        const std::string_view chunk = source.take(4 + length);
        ended = chunk.starts_with("IEND");
        if (chunk.starts_with("eXIf")) claim.orientation = exif_orientation(chunk.substr(4));
        if (chunk.starts_with("IDAT") && pixels_start == 0) pixels_start = start + 8;
        // libspng drops a damaged profile in silence. It does not know cICP, and gives out only the first unknown
        // chunk.
        if (chunk.starts_with("iCCP") && pixels_start == 0) claim.colors.icc.emplace();
        if (chunk.starts_with("cICP") && pixels_start == 0 && length == 4) {
            const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(chunk[4 + i]); };
            claim.colors.code_points = {byte(0), byte(1), byte(2), byte(3) != 0};
        }
        const bool is_critical = chunk[0] < 'a';
        const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
        if (stb::big_endian(source.take(4)) != checksum && is_critical) {
            source.fail(fmt::format("the file is damaged: the chunk at byte {} fails its checksum", start));
        }
    }
    return pixels_start;
}

/// `start` is the file up to its pixels.
void read_color_chunks(std::string_view start, ColorTags& tags) {
    constexpr std::size_t most_bytes = std::size_t{64} << 20U;
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> decoder(spng_ctx_new(0), spng_ctx_free);
    if (!decoder) throw std::bad_alloc();
    spng_set_chunk_limits(decoder.get(), most_bytes, most_bytes);
    spng_set_png_buffer(decoder.get(), start.data(), start.size());
    if (spng_iccp icc{}; spng_get_iccp(decoder.get(), &icc) == 0) tags.icc.emplace(icc.profile, icc.profile_len);
    if (std::uint8_t intent = 0; spng_get_srgb(decoder.get(), &intent) == 0) return;
    if (double gamma = 0; spng_get_gama(decoder.get(), &gamma) == 0) tags.gamma = static_cast<float>(1 / gamma);
    if (spng_chrm c{}; spng_get_chrm(decoder.get(), &c) == 0) {
        std::ranges::transform(
            std::array{c.red_x, c.red_y, c.green_x, c.green_y, c.blue_x, c.blue_y, c.white_point_x, c.white_point_y},
            tags.primaries.emplace().begin(), [](double value) { return static_cast<float>(value); });
    }
}

template <class Value>
bool is_opaque(const BulkVector<Value>& rgba) {
    for (std::size_t i = 3; i < rgba.size(); i += 4) {
        if (rgba[i] != std::numeric_limits<Value>::max()) return false;
    }
    return true;
}

template <class Value>
BulkVector<Value> without_alpha(const BulkVector<Value>& rgba) {
    BulkVector<Value> rgb(rgba.size() / 4 * 3);
    for (std::size_t i = 0; i < rgba.size() / 4; ++i) std::copy_n(&rgba[4 * i], 3, &rgb[3 * i]);
    return rgb;
}

std::string encode_8_bits(const DisplayImage& image) {
    return is_opaque(image.rgba) ? stb::encode_png(without_alpha(image.rgba).data(), image.width, image.height, 3)
                                 : stb::encode_png(image.rgba.data(), image.width, image.height, 4);
}

/// stb_image_write has only 8.
std::string encode_16_bits(const DisplayImage& image) {
    const bool opaque = is_opaque(image.deep_rgba);
    const BulkVector<std::uint16_t> values = opaque ? without_alpha(image.deep_rgba) : image.deep_rgba;
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{static_cast<std::uint32_t>(image.width), static_cast<std::uint32_t>(image.height), 16,
                     static_cast<std::uint8_t>(opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA)};
    spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder.get(), &header);
    int fault = spng_encode_image(encoder.get(), values.data(), 2 * values.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    std::size_t size = 0;
    const std::unique_ptr<void, void (*)(void*)> bytes(
        fault == 0 ? spng_get_png_buffer(encoder.get(), &size, &fault) : nullptr, std::free);
    if (!bytes) throw Error(spng_strerror(fault));
    return {static_cast<const char*>(bytes.get()), size};
}

}  // namespace

ImageClaim survey_png(ImageSource& source) {
    const std::string_view header = source.take(header_size);
    if (header.substr(12, 4) != "IHDR") source.fail("the file is damaged: it has no PNG header");
    const std::uint32_t width = stb::big_endian(header.substr(16, 4));
    const std::uint32_t height = stb::big_endian(header.substr(20, 4));
    const std::uint32_t bits = stb::big_endian(header.substr(24, 1));
    const bool is_grey = (stb::big_endian(header.substr(25, 1)) & SPNG_COLOR_TYPE_TRUECOLOR) == 0;

    constexpr double best_deflate_ratio = 1032;
    ImageClaim claim{width, height, bits / 8.0 * width * height / best_deflate_ratio};
    claim.colors = {.is_grey = is_grey, .is_deep = bits > 8};
    const std::uint64_t pixels_start = check_chunks(source, claim);
    source.seek(0);
    read_color_chunks(source.take(pixels_start), claim.colors);
    return claim;
}

Image read_png(ImageSource& source, ImageContent content) {
    const auto [width, height, fewest_bytes, orientation, colors] = survey_png(source);
    Image image = source.make_image(width, height, fewest_bytes);
    source.seek(0);
    stb::decode(source.take(source.size()), source, content, image);
    turn_upright(image, orientation);
    apply_color_tags(colors, source, content, image);
    return image;
}

std::string encode_png(const DisplayImage& image) {
    std::string file = image.deep_rgba.empty() ? encode_8_bits(image) : encode_16_bits(image);
    constexpr std::string_view srgb_chunk = "\0\0\0\1sRGB\0\xae\xce\x1c\xe9"sv;
    if (image.is_srgb) file.insert(header_size, srgb_chunk);
    return file;
}

}  // namespace ibl
