// Portable float maps: three words of text, then raw floats with the bottom row first.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <locale>
#include <span>
#include <sstream>

#include <fmt/format.h>

#include "image/formats.hpp"

namespace ibl {
namespace {

constexpr bool host_is_little_endian = std::endian::native == std::endian::little;

struct PfmHeader {
    std::size_t channels = 3;
    std::int64_t width = 0;
    std::int64_t height = 0;
    float scale = 0;  ///< negative for little-endian values

    std::size_t row_bytes() const { return static_cast<std::size_t>(width) * channels * sizeof(float); }
    std::uint64_t pixel_bytes() const { return row_bytes() * static_cast<std::uint64_t>(height); }
};

PfmHeader read_header(ImageSource& source) {
    std::istringstream text{std::string(source.peek(256))};
    text.imbue(std::locale::classic());
    PfmHeader header;
    std::string magic;
    text >> magic >> header.width >> header.height >> header.scale;
    const bool ends_in_space = std::isspace(static_cast<char>(text.get()), std::locale::classic());
    if (magic.size() != 2 || !ends_in_space || header.scale == 0) {
        source.fail("its PFM header is not `PF` or `Pf`, a width, a height and a scale other than 0");
    }
    source.check_size(header.width, header.height);
    header.channels = magic == "PF" ? 3 : 1;

    // One space ends the header, but Windows programs write CR LF. Only the length tells an LF from a pixel's byte.
    const bool ended_in_cr = source.take(static_cast<std::size_t>(text.tellg())).back() == '\r';
    if (ended_in_cr && source.peek(1) == "\n" && source.remaining() > header.pixel_bytes()) source.take(1);
    return header;
}

void decode_row(std::string_view bytes, const PfmHeader& header, float* rgb) {
    const std::span values(rgb, bytes.size() / sizeof(float));
    std::memcpy(rgb, bytes.data(), bytes.size());
    if ((header.scale < 0) != host_is_little_endian) {
        for (float& value : values) std::ranges::reverse(std::as_writable_bytes(std::span(&value, 1)));
    }
    if (const float scale = std::abs(header.scale); scale != 1) {
        for (float& value : values) value *= scale;
    }
    if (header.channels == 1) {
        for (std::size_t x = values.size(); x-- > 0;) std::fill_n(rgb + 3 * x, 3, float{values[x]});
    }
}

}  // namespace

std::int64_t count_pfm_pixels(ImageSource& source) {
    const PfmHeader header = read_header(source);
    source.check_claim({header.width, header.height, static_cast<double>(header.pixel_bytes())});
    return header.width * header.height;
}

Image read_pfm(ImageSource& source) {
    const PfmHeader header = read_header(source);
    Image image =
        source.make_image(header.width, header.height, static_cast<double>(source.position() + header.pixel_bytes()));
    for (std::int64_t y = header.height; y-- > 0;) {
        decode_row(source.take(header.row_bytes()), header, image.rgb.data() + 3 * y * header.width);
    }
    return image;
}

void write_pfm(AtomicFile& file, const Image& image) {
    file.write(fmt::format("PF\n{} {}\n{}\n", image.width, image.height, host_is_little_endian ? "-1.0" : "1.0"));
    const std::size_t row = 3 * static_cast<std::size_t>(image.width);
    for (auto y = static_cast<std::size_t>(image.height); y-- > 0;) {
        file.write(std::as_bytes(std::span(image.rgb).subspan(y * row, row)));
    }
}

}  // namespace ibl
