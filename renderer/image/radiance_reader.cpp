// Radiance pictures (Ward, "Real Pixels", 1991): three 8-bit mantissas that share an exponent, in run-length rows.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <locale>
#include <sstream>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "image/formats.hpp"
#include "image/primaries.hpp"

namespace ibl {
namespace {

/// One half of a resolution line such as `-Y 512 +X 1024`.
struct Axis {
    char sign = 0;
    char name = 0;
    std::int64_t count = 0;

    /// How far along this axis of the image the file's `index` is. Radiance's Y points up.
    std::int64_t place(std::int64_t index) const { return (sign == '+') == (name == 'X') ? index : count - 1 - index; }
};

/// A file is `lines.count` scanlines of `pixels.count` pixels. They are rows or, rarely, columns.
struct Resolution {
    Axis lines;
    Axis pixels;

    std::int64_t width() const { return pixels.name == 'X' ? pixels.count : lines.count; }
    std::int64_t height() const { return pixels.name == 'X' ? lines.count : pixels.count; }
    std::int64_t stride(const Axis& axis) const { return axis.name == 'X' ? 1 : width(); }
};

std::string take_line(ImageSource& source) {
    constexpr std::uint64_t longest_header = 1 << 20;
    std::string line;
    for (char c = source.take(1)[0]; c != '\n'; c = source.take(1)[0]) {
        if (source.position() > longest_header) source.fail("its Radiance header does not end");
        if (c != '\r') line += c;
    }
    return line;
}

std::istringstream words_of(const std::string& text) {
    std::istringstream words(text);
    words.imbue(std::locale::classic());
    return words;
}

/// Reads up to the empty line. Returns the conversion of the file's colours to Rec. 709, if they need one.
std::optional<glm::dmat3> read_variables(ImageSource& source) {
    std::string format = "32-bit_rle_rgbe";
    Primaries primaries = rec709_primaries;
    double exposure = 1;
    for (std::string line = take_line(source); !line.empty(); line = take_line(source)) {
        std::istringstream value = words_of(line.substr(line.find('=') + 1));
        if (line.starts_with("FORMAT=")) value >> format;
        if (double factor = 1; line.starts_with("EXPOSURE=") && value >> factor) exposure *= factor;
        if (line.starts_with("PRIMARIES=")) {
            primaries = {};
            for (float& coordinate : primaries) value >> coordinate;
            if (!value) {
                source.warn("its PRIMARIES are not eight numbers; they are taken to be Rec. 709");
                primaries = rec709_primaries;
            }
        }
    }
    if (std::abs(exposure - 1) > 1e-4) source.warn(fmt::format("its EXPOSURE={:g} is not applied", exposure));
    if (format == "32-bit_rle_xyze") return xyz_to_rec709();
    if (format != "32-bit_rle_rgbe")
        source.fail(fmt::format("FORMAT={} is neither RGBE nor XYZE", printable_ascii(format)));
    return conversion_to_rec709(primaries, source);
}

Resolution read_resolution(ImageSource& source) {
    const std::string line = take_line(source);
    std::istringstream words = words_of(line);
    Resolution resolution;
    bool valid = true;
    for (Axis* axis : {&resolution.lines, &resolution.pixels}) {
        words >> axis->sign >> axis->name >> axis->count;
        valid = valid && words && (axis->sign == '+' || axis->sign == '-') && (axis->name == 'X' || axis->name == 'Y');
    }
    if (!valid || resolution.lines.name == resolution.pixels.name) {
        source.fail(fmt::format(R"("{}" is not a Radiance resolution like "-Y 512 +X 1024")", printable_ascii(line)));
    }
    source.check_size(resolution.width(), resolution.height());
    return resolution;
}

[[noreturn]] void fail_in_scanline(const ImageSource& source, std::string_view cause) {
    source.fail(fmt::format("the file is damaged before byte {}: {}", source.position(), cause));
}

/// Whether a scanline with runs in each component comes next: it starts with 2, 2 and its 16-bit length.
bool component_runs_follow(ImageSource& source, std::size_t length) {
    const std::string_view start = source.peek(4);
    if (length < 8 || start.size() < 4 || !start.starts_with("\2\2")) return false;
    const std::size_t claimed = static_cast<std::uint8_t>(start[2]) * 256U + static_cast<std::uint8_t>(start[3]);
    // Radiance stops at 32767 and reads a higher length as a pixel, but other programs go on.
    if (claimed < 0x8000 && claimed != length) fail_in_scanline(source, "a scanline has the wrong length");
    return claimed == length;
}

void read_component_runs(ImageSource& source, std::size_t length, std::uint8_t* planes) {
    source.take(4);
    for (std::uint8_t* plane = planes; plane < planes + 4 * length; plane += length) {
        for (std::size_t x = 0; x < length;) {
            const std::size_t code = source.take_byte();
            const std::size_t count = code > 128 ? code - 128 : code;
            if (count == 0 || count > length - x) fail_in_scanline(source, "a run does not fit its scanline");
            if (code > 128) {
                std::memset(plane + x, source.take_byte(), count);
            } else {
                std::memcpy(plane + x, source.take(count).data(), count);
            }
            x += count;
        }
    }
}

/// Flat pixels, among which the old encoding's (1, 1, 1, n) repeats the last one. Each further such mark in a row
/// is the next higher byte of the count.
void read_whole_pixels(ImageSource& source, std::size_t length, std::uint8_t* planes) {
    unsigned shift = 0;
    for (std::size_t x = 0; x < length;) {
        const std::string_view pixel = source.take(4);
        if (!pixel.starts_with("\1\1\1")) {
            for (std::size_t c = 0; c < 4; ++c) planes[c * length + x] = static_cast<std::uint8_t>(pixel[c]);
            ++x;
            shift = 0;
            continue;
        }
        const std::size_t count = std::size_t{static_cast<std::uint8_t>(pixel[3])} << shift;
        if (x == 0 || shift > 8 || count > length - x) fail_in_scanline(source, "a run does not fit its scanline");
        for (std::size_t c = 0; c < 4; ++c) std::memset(planes + c * length + x, planes[c * length + x - 1], count);
        x += count;
        shift += 8;
    }
}

/// The size of the shortest scanline in the encoding that comes next.
std::size_t fewest_scanline_bytes(ImageSource& source, std::size_t length) {
    if (component_runs_follow(source, length)) return 4 + 8 * ((length + 126) / 127);
    return length == 1 ? 4 : 8;
}

/// What a mantissa of 1 is worth under each exponent.
constexpr std::array<float, 256> mantissa_units = [] {
    std::array<float, 256> units{};
    double unit = 0x1p-135;
    for (std::size_t exponent = 1; exponent < units.size(); ++exponent, unit *= 2) {
        units[exponent] = static_cast<float>(unit);
    }
    return units;
}();

void store_scanline(const std::uint8_t* planes, std::int64_t line, const Resolution resolution, Image& image) {
    const auto& [lines, pixels] = resolution;
    float* const first = image.rgb.data() + 3 * lines.place(line) * resolution.stride(lines);
    for (std::int64_t x = 0; x < pixels.count; ++x) {
        float* const rgb = first + 3 * pixels.place(x) * resolution.stride(pixels);
        const float unit = mantissa_units[planes[3 * pixels.count + x]];
        for (std::int64_t c = 0; c < 3; ++c) rgb[c] = unit * static_cast<float>(planes[c * pixels.count + x]);
    }
}

}  // namespace

std::int64_t count_radiance_pixels(ImageSource& source) {
    read_variables(source);
    const Resolution resolution = read_resolution(source);
    return resolution.width() * resolution.height();
}

StoredImage read_radiance(ImageSource& source) {
    const std::optional<glm::dmat3> conversion = read_variables(source);
    const Resolution resolution = read_resolution(source);
    const auto lines = static_cast<std::size_t>(resolution.lines.count);
    const auto length = static_cast<std::size_t>(resolution.pixels.count);
    Image image = source.make_image(resolution.width(), resolution.height(),
                                    static_cast<double>(lines * fewest_scanline_bytes(source, length)));

    // Runs can only be undone in order. Making floats of them, which costs more, is shared out a band at a time.
    constexpr std::size_t band_lines = 128;
    BulkVector<std::uint8_t> band(4 * length * std::min(lines, band_lines));
    for (std::size_t first = 0; first < lines; first += band_lines) {
        const std::size_t count = std::min(band_lines, lines - first);
        for (std::size_t i = 0; i < count; ++i) {
            const auto read = component_runs_follow(source, length) ? read_component_runs : read_whole_pixels;
            read(source, length, &band[4 * length * i]);
        }
        parallel_for(count, 16, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                store_scanline(&band[4 * length * i], static_cast<std::int64_t>(first + i), resolution, image);
            }
        });
    }
    return {std::move(image), conversion};
}

}  // namespace ibl
