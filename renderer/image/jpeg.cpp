#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "ibl/error.hpp"
#include "image/color_profile.hpp"
#include "image/formats.hpp"
#include "image/jpeg_color.hpp"
#include "image/jpeg_segments.hpp"
#include "image/primaries.hpp"
#include "image/stb_codec.hpp"

namespace ibl {
namespace {

constexpr std::uint8_t huffman_tables = 0xc4;
constexpr std::uint8_t start_of_scan = 0xda;
constexpr std::uint8_t end_of_image = 0xd9;
constexpr std::uint8_t exif_or_xmp = 0xe1;
constexpr std::uint8_t profile_part = 0xe2;

struct Frame {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::optional<Orientation> orientation;
    ColorTags colors;
};

/// Skips coded pixels, with their escaped bytes and restart markers, and the marker that starts the image.
std::uint8_t next_marker(ImageSource& source) {
    for (bool after_ff = false;;) {
        const std::uint8_t byte = source.take_byte();
        if (after_ff && byte >= 0xc0 && byte != 0xff && (byte < 0xd0 || byte > 0xd8)) return byte;
        after_ff = byte == 0xff;
    }
}

bool starts_frame(std::uint8_t marker) {
    return marker <= 0xcf && marker != huffman_tables && marker != 0xc8 && marker != 0xcc;
}

/// stb_image 2.27 writes past its arrays for a table that claims more than 256 codes, or runs beyond its segment.
bool are_whole_tables(std::string_view segment) {
    constexpr std::size_t header_size = 17;  // the table's number, then how many codes have each length
    while (segment.size() >= header_size) {
        std::size_t codes = 0;
        for (const char count : segment.substr(1, header_size - 1)) codes += static_cast<std::uint8_t>(count);
        if (codes > 256 || header_size + codes > segment.size()) return false;
        segment.remove_prefix(header_size + codes);
    }
    return segment.empty();
}

/// Follows the segments to the end of the image, because stb_image invents the pixels that a cut file lacks.
Frame check_segments(ImageSource& source, const SegmentVisitor& visit) {
    Frame frame;
    const std::uint64_t start = source.position();
    bool has_pixels = false;
    for (std::uint8_t marker = next_marker(source); marker != end_of_image; marker = next_marker(source)) {
        const std::size_t length = stb::big_endian(source.take(2));
        if (length < (starts_frame(marker) ? 8U : 2U)) {
            source.fail(fmt::format("the file is damaged: the segment at byte {} is too short", source.position() - 4));
        }
        const std::string_view segment = source.take(length - 2);
        if (marker >= 0xe0 && marker <= 0xef) visit(segment);
        if (marker == huffman_tables && !are_whole_tables(segment)) {
            source.fail(fmt::format("the file is damaged: the Huffman table at byte {} is not whole",
                                    source.position() - length));
        }
        if (starts_frame(marker) && !has_pixels) {
            frame.width = stb::big_endian(segment.substr(3, 2));
            frame.height = stb::big_endian(segment.substr(1, 2));
            frame.colors.is_grey = segment[5] == 1;
            source.check_size(frame.width, frame.height);
        }
        if (marker == exif_or_xmp && segment.starts_with("Exif") && !frame.orientation) {
            frame.orientation = exif_orientation(segment);
            if (exif_names_adobe_rgb(segment)) {
                frame.colors.primaries = adobe_rgb_primaries;
                frame.colors.gamma = 563.0F / 256;
            }
        }
        if (marker == profile_part && segment.starts_with("ICC_PROFILE") && !has_pixels) frame.colors.icc.emplace();
        if (marker == start_of_scan && !has_pixels && frame.colors.icc) {
            const std::uint64_t header_end = source.position();
            source.seek(start);
            frame.colors.icc = jpeg_icc_profile(source.take(header_end - start));
        }
        has_pixels = has_pixels || marker == start_of_scan;
    }
    if (!has_pixels) source.fail("the file is damaged: it holds no pixels");
    return frame;
}

/// A gain map is a second JPEG after the `end` of the first. One or both name it, in the words of Adobe and Ultra HDR,
/// of ISO 21496-1, or of Apple.
bool has_gain_map(std::string_view file, std::size_t end) {
    constexpr std::array names{"ns.adobe.com/hdr-gain-map", "urn:iso:std:iso:ts:21496:-1", "ns.apple.com/HDRGainMap",
                               "aux:hdrgainmap"};
    return file.find("\xff\xd8\xff", end) != std::string_view::npos &&
           std::ranges::any_of(names, [&](const char* name) { return file.find(name) != std::string_view::npos; });
}

}  // namespace

ImageClaim survey_jpeg(ImageSource& source) {
    return walk_jpeg(source, [](std::string_view /*segment*/) {});
}

ImageClaim walk_jpeg(ImageSource& source, const SegmentVisitor& visit) {
    const auto [width, height, orientation, colors] = check_segments(source, visit);
    constexpr double most_pixels_in_a_byte = 8 * 64;  // a bit for each block
    return {width, height, width / most_pixels_in_a_byte * height, orientation.value_or(Orientation()), colors};
}

Image read_jpeg(ImageSource& source, ImageContent content) {
    const auto [width, height, fewest_bytes, orientation, colors] = survey_jpeg(source);
    Image image = source.make_image(width, height, fewest_bytes);
    const std::uint64_t end = source.position();
    source.seek(0);
    const std::string_view file = source.take(source.size());
    stb::decode(file.substr(0, end), source, ImageContent::color, image);
    image.is_lossy = true;
    image.lacks_gain_map = has_gain_map(file, end);
    turn_upright(image, orientation);
    apply_color_tags(colors, source, content, image);
    return image;
}

std::string encode_jpeg(const DisplayImage& image) {
    constexpr int longest_side = 65500;  // libjpeg, and so most programs, can open no more
    constexpr int quality = 95;
    if (image.width > longest_side || image.height > longest_side) {
        throw Error(fmt::format("a JPEG can have at most {} pixels a side", longest_side));
    }
    return stb::encode_jpeg(image, quality);
}

}  // namespace ibl
