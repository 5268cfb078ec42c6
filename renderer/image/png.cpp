#include <algorithm>

#include <fmt/core.h>
#include <zlib.h>

#include "image/formats.hpp"
#include "image/stb_codec.hpp"

namespace ibl {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t signature_size = 8;
/// The signature and the IHDR chunk, which always comes first.
constexpr std::size_t header_size = 33;

/// stb_image ignores checksums, and would decode a damaged file to wrong pixels.
Orientation check_chunks(ImageSource& source) {
    Orientation orientation;
    source.seek(signature_size);
    for (bool ended = false; !ended;) {
        const std::uint64_t start = source.position();
        const std::size_t length = stb::big_endian(source.take(4));
        const std::string_view chunk = source.take(4 + length);
        ended = chunk.starts_with("IEND");
        if (chunk.starts_with("eXIf")) orientation = exif_orientation(chunk.substr(4));
        const bool is_critical = chunk[0] < 'a';
        const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
        if (stb::big_endian(source.take(4)) != checksum && is_critical) {
            source.fail(fmt::format("the file is damaged: the chunk at byte {} fails its checksum", start));
        }
    }
    return orientation;
}

bool is_opaque(const DisplayImage& image) {
    for (std::size_t i = 3; i < image.rgba.size(); i += 4) {
        if (image.rgba[i] != 255) return false;
    }
    return true;
}

BulkVector<std::uint8_t> without_alpha(const DisplayImage& image) {
    BulkVector<std::uint8_t> rgb(image.rgba.size() / 4 * 3);
    for (std::size_t i = 0; i < image.rgba.size() / 4; ++i) std::copy_n(&image.rgba[4 * i], 3, &rgb[3 * i]);
    return rgb;
}

}  // namespace

ImageClaim survey_png(ImageSource& source) {
    const std::string_view header = source.take(header_size);
    if (header.substr(12, 4) != "IHDR") source.fail("the file is damaged: it has no PNG header");
    const std::uint32_t width = stb::big_endian(header.substr(16, 4));
    const std::uint32_t height = stb::big_endian(header.substr(20, 4));
    const std::uint32_t bits = stb::big_endian(header.substr(24, 1));
    const Orientation orientation = check_chunks(source);

    constexpr double best_deflate_ratio = 1032;
    return {width, height, bits / 8.0 * width * height / best_deflate_ratio, orientation};
}

Image read_png(ImageSource& source, ImageContent content) {
    const auto [width, height, fewest_bytes, orientation] = survey_png(source);
    Image image = source.make_image(width, height, fewest_bytes);
    source.seek(0);
    stb::decode(source.take(source.size()), source, content, image);
    turn_upright(image, orientation);
    return image;
}

std::string encode_png(const DisplayImage& image) {
    std::string file = is_opaque(image) ? stb::encode_png(without_alpha(image).data(), image.width, image.height, 3)
                                        : stb::encode_png(image.rgba.data(), image.width, image.height, 4);
    constexpr std::string_view srgb_chunk = "\0\0\0\1sRGB\0\xae\xce\x1c\xe9"sv;
    file.insert(header_size, srgb_chunk);
    return file;
}

}  // namespace ibl
