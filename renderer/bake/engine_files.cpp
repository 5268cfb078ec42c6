#include "bake/engine_files.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>
#include <nlohmann/json.hpp>

#include "bake/baked_map.hpp"
#include "core/files.hpp"
#include "image/image_file.hpp"
#include "image/little_endian.hpp"

namespace ibl {
namespace {

/// The factors of the plain terms 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy.
Harmonics as_polynomial(Harmonics terms) {
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] *= harmonic_norm(i);
    return terms;
}

/// A half without its sign, rounded to so many bits.
std::uint32_t small_float(float value, int bits) {
    const std::uint32_t half = glm::packHalf1x16(std::clamp(value, 0.0F, 64512.0F)) & 0x7FFFU;
    return (half + (1U << (14 - bits))) >> (15 - bits);
}

/// Babylon is left-handed, and mirrors a glTF model in x to show it. So the map is mirrored with it.
glm::dvec3 in_babylon(const glm::dvec3& direction) { return {-direction.x, direction.y, direction.z}; }

/// The bottom row comes first. Alpha divides the colour, which has a gamma of 2.2.
std::string rgbd_png(const Cubemap& cube, CubeFace face) {
    DisplayImage png{.width = cube.size(), .height = cube.size(), .is_srgb = false};
    for (int y = cube.size() - 1; y >= 0; --y) {
        for (int x = 0; x < cube.size(); ++x) {
            const Cubemap::Point own = cube.point_of(in_babylon(cube.direction_of({face, glm::dvec2(x, y) + 0.5})));
            const Color& light = cube.texel(own.face, own.place);
            const float divisor =
                std::clamp(std::floor(brightest_in_env / std::max({light.r, light.g, light.b, 1.0F})), 1.0F, 255.0F);
            for (int c = 0; c < 3; ++c)
                png.rgba.push_back(static_cast<std::uint8_t>(
                    std::lround(255 * std::pow(std::clamp(light[c] * divisor / 255, 0.0F, 1.0F), 1 / 2.2F))));
            png.rgba.push_back(static_cast<std::uint8_t>(divisor));
        }
    }
    return encode_image(png, ImageFormat::png);
}

nlohmann::json babylon_polynomial(const Harmonics& irradiance) {
    // Its shader undoes one convolution with the cosine, so the file holds the irradiance of the irradiance.
    const auto [one, y, z, x, xy, yz, zz, xz, xx] = as_polynomial(irradiance_harmonics(irradiance));
    nlohmann::json terms;
    // It has no constant, since xx + yy + zz is 1.
    for (const auto& [name, term] : {std::pair("x", -x),
                                     {"y", y},
                                     {"z", z},
                                     {"xx", one - zz + xx},
                                     {"yy", one - zz - xx},
                                     {"zz", one + 2.0 * zz},
                                     {"yz", yz},
                                     {"zx", -xz},
                                     {"xy", -xy}})
        terms[name] = {term.r, term.g, term.b};
    return terms;
}

/// From -1 to 1 across a tile, with v upwards.
glm::dvec3 direction_in_tile(int tile, double u, double v) {
    return std::array<glm::dvec3, 6>{{{1, v, u}, {-u, 1, -v}, {-u, v, 1}, {-1, v, -u}, {-u, -1, v}, {u, v, -1}}}[tile];
}

}  // namespace

void write_filament_ktx(const std::filesystem::path& path, std::span<const Cubemap> levels,
                        const Harmonics& irradiance) {
    // Its loader wants the internal format in the place of the type too.
    constexpr std::uint32_t gl_r11f_g11f_b10f = 0x8C3A;
    constexpr std::uint32_t gl_rgb = 0x1907;
    std::string note("sh\0", 3);
    for (const glm::dvec3& term : as_polynomial(irradiance))
        note += fmt::format("{:.7g} {:.7g} {:.7g}\n", term.r, term.g, term.b);
    note += '\0';
    const auto note_bytes = static_cast<std::uint32_t>(note.size());
    pad_to(note, 4);
    const auto size = static_cast<std::uint32_t>(levels.front().size());
    std::string bytes("\xabKTX 11\xbb\r\n\x1a\n");
    append_numbers<std::uint32_t>(
        bytes, {0x04030201, gl_r11f_g11f_b10f, 1, gl_rgb, gl_r11f_g11f_b10f, gl_rgb, size, size, 0, 0, 6,
                static_cast<std::uint32_t>(levels.size()), static_cast<std::uint32_t>(4 + note.size()), note_bytes});
    bytes += note;
    for (const Cubemap& level : levels) {
        append_numbers(bytes, {static_cast<std::uint32_t>(4 * level.size() * level.size())});
        for (const Color& texel : level.texels())
            append_numbers(
                bytes, {small_float(texel.r, 11) | small_float(texel.g, 11) << 11 | small_float(texel.b, 10) << 22});
    }
    write_file(path, bytes);
}

void write_babylon_env(const std::filesystem::path& path, std::span<const Cubemap> levels,
                       const Harmonics& irradiance) {
    std::string images;
    nlohmann::json places;
    for (const Cubemap& level : levels) {
        for (const CubeFace face : cube_faces) {
            const std::string png = rgbd_png(level, face);
            places.push_back({{"length", png.size()}, {"position", images.size()}});
            images += png;
        }
    }
    const nlohmann::json manifest{{"version", 2},
                                  {"width", levels.front().size()},
                                  {"imageType", "image/png"},
                                  {"irradiance", babylon_polynomial(irradiance)},
                                  {"specular", {{"mipmaps", places}, {"lodGenerationScale", 0.8}}}};
    write_file(path, "\x86\x16\x87\x96\xf6\xd6\x96\x36" + manifest.dump() + '\0' + images);
}

Image cube_uv_atlas(std::span<const Cubemap> levels) {
    constexpr int least_tile = 16;
    const int largest = levels.front().size();
    Image atlas{.width = 3 * std::max(largest, 7 * least_tile), .height = 4 * largest};
    atlas.rgb.resize(3 * atlas.pixel_count(), 0);
    int left = 0;
    for (const Cubemap& level : levels) {
        const int side = level.size();
        // A tile reaches one texel beyond its face on every side.
        const auto across = [&](int texel) { return (2.0 * (texel % side) - 1) / (side - 2) - 1; };
        for (int y = 0; y < 2 * side; ++y) {
            for (int x = 0; x < 3 * side; ++x) {
                const Color light = level.radiance(direction_in_tile(y / side * 3 + x / side, across(x), across(y)));
                const auto row = static_cast<std::size_t>(atlas.height - 1 - (4 * (largest - side) + y));
                for (int c = 0; c < 3; ++c) atlas.rgb[3 * (row * atlas.width + left + x) + c] = light[c];
            }
        }
        if (side == least_tile) left += 3 * least_tile;
    }
    return atlas;
}

}  // namespace ibl
