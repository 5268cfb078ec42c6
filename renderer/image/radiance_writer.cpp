#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/parallel.hpp"
#include "image/formats.hpp"
#include "image/primaries.hpp"

namespace ibl {
namespace {

/// The nearest RGBE value. The format has no negative numbers and no NaN: they become 0.
std::array<char, 4> to_rgbe(Color color) {
    constexpr float largest = 0x1.fep126F;
    for (int c = 0; c < 3; ++c) color[c] = color[c] > 0 ? std::min(color[c], largest) : 0;
    const float peak = std::max({color.r, color.g, color.b});
    if (peak < 1e-32F) return {};

    int exponent = 0;
    if (std::frexp(peak, &exponent) >= 255.5F / 256) ++exponent;  // the mantissa would round up to 256
    const float scale = std::ldexp(256.0F, -exponent);
    const auto mantissa = [scale](float value) { return static_cast<char>(std::lround(value * scale)); };
    return {mantissa(color.r), mantissa(color.g), mantissa(color.b), static_cast<char>(exponent + 128)};
}

/// How many of the first `most` values equal the first.
std::size_t run_length(std::string_view values, std::size_t most) {
    const std::string_view start = values.substr(0, most);
    return std::min(start.find_first_not_of(start[0]), start.size());
}

void append_runs(std::string_view values, std::string& out) {
    constexpr std::size_t shortest_run = 4;
    while (!values.empty()) {
        std::size_t count = run_length(values, 127);
        if (count >= shortest_run) {
            out += {static_cast<char>(128 + count), values[0]};
        } else {
            const std::size_t most = std::min<std::size_t>(values.size(), 128);
            while (count < most && run_length(values.substr(count), shortest_run) < shortest_run) ++count;
            out += static_cast<char>(count);
            out += values.substr(0, count);
        }
        values.remove_prefix(count);
    }
}

std::string encode_row(const Image& image, std::size_t y) {
    const auto width = static_cast<std::size_t>(image.width);
    const bool has_runs = width >= 8 && width < 0x8000;  // the format allows them at these widths only
    std::string values(4 * width, '\0');
    for (std::size_t x = 0; x < width; ++x) {
        const std::array<char, 4> rgbe = to_rgbe(image.color(y * width + x));
        for (std::size_t c = 0; c < 4; ++c) values[has_runs ? c * width + x : 4 * x + c] = rgbe[c];
    }
    if (!has_runs) return values;

    std::string row{2, 2, static_cast<char>(width / 256), static_cast<char>(width % 256)};
    for (std::size_t c = 0; c < 4; ++c) append_runs(std::string_view(values).substr(c * width, width), row);
    return row;
}

}  // namespace

void write_radiance(AtomicFile& file, const Image& image, ColorSpace space) {
    const std::string primaries = space == ColorSpace::rec709
                                      ? ""
                                      : fmt::format("PRIMARIES= {}\n", fmt::join(linear_space_of(space).second, " "));
    file.write(
        fmt::format("#?RADIANCE\n{}FORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", primaries, image.height, image.width));
    constexpr std::size_t band_rows = 256;
    const auto height = static_cast<std::size_t>(image.height);
    for (std::size_t first = 0; first < height; first += band_rows) {
        std::vector<std::string> rows(std::min(band_rows, height - first));
        parallel_for(rows.size(), 8, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) rows[i] = encode_row(image, first + i);
        });
        for (const std::string& row : rows) file.write(row);
    }
}

}  // namespace ibl
