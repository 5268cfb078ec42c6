// After the KTX 2.0 specification, and the Khronos Data Format specification for the descriptor.
#include "image/ktx2.hpp"

#include <cstring>
#include <utility>

#include <glm/gtc/packing.hpp>

#include "core/files.hpp"
#include "core/version.hpp"
#include "image/bad_texels.hpp"
#include "image/little_endian.hpp"

namespace ibl {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t vulkan_rgba16f = 97;
constexpr std::uint32_t vulkan_rgba32f = 109;

template <class Number>
Number take_number(ImageSource& source) {
    Number number;
    std::memcpy(&number, source.take(sizeof number).data(), sizeof number);
    return number;
}

bool overflows_half(const Cubemap& cube) {
    return std::ranges::any_of(cube.texels(), [](const Color& texel) {
        return std::max({texel.r, texel.g, texel.b}) > 65504;
    });
}

/// Four signed floats, linear and in Rec. 709.
std::string format_descriptor(std::uint32_t channel_bytes) {
    constexpr std::uint32_t block_bytes = 24 + 4 * 16;
    constexpr std::uint32_t specification_1_3 = 2;
    constexpr std::uint32_t rgb_bt709_linear = 0x01'01'01;
    constexpr std::uint32_t signed_float = 0xc0;
    std::string bytes;
    append_numbers<std::uint32_t>(
        bytes, {4 + block_bytes, 0, block_bytes << 16 | specification_1_3, rgb_bt709_linear, 0, 4 * channel_bytes, 0});
    const std::uint32_t bits = 8 * channel_bytes;
    std::uint32_t offset = 0;
    for (const std::uint32_t channel : {0U, 1U, 2U, 15U}) {
        append_numbers<std::uint32_t>(bytes, {(signed_float | channel) << 24 | (bits - 1) << 16 | offset, 0});
        append_numbers(bytes, {-1.0F, 1.0F});
        offset += bits;
    }
    return bytes;
}

std::string keys_and_values() {
    const std::string writer = std::string("KTXwriter\0ibl-render "sv).append(version()) + '\0';
    std::string bytes;
    append_numbers(bytes, {static_cast<std::uint32_t>(writer.size())});
    bytes += writer;
    pad_to(bytes, 4);
    return bytes;
}

void write_texels(AtomicFile& file, const Cubemap& cube, bool as_halves) {
    std::string bytes;
    for (const Color& texel : cube.texels()) {
        if (as_halves) {
            append_numbers(bytes, {glm::packHalf4x16({texel, 1})});
        } else {
            append_numbers(bytes, {texel.r, texel.g, texel.b, 1.0F});
        }
        if (bytes.size() >= 1 << 20) file.write(std::exchange(bytes, {}));
    }
    file.write(bytes);
}

}  // namespace

void write_ktx2(const std::filesystem::path& path, std::span<const Cubemap> levels) {
    const bool as_halves = std::ranges::none_of(levels, overflows_half);
    const std::uint32_t channel_bytes = as_halves ? 2 : 4;
    const std::size_t texel_bytes = std::size_t{4} * channel_bytes;
    const auto size = static_cast<std::uint32_t>(levels.front().size());
    const auto count = static_cast<std::uint32_t>(levels.size());
    const std::string descriptor = format_descriptor(channel_bytes);
    const std::string notes = keys_and_values();
    const std::uint32_t descriptor_at = 80 + 24 * count;
    const auto notes_at = static_cast<std::uint32_t>(descriptor_at + descriptor.size());

    std::string header("\xabKTX 20\xbb\r\n\x1a\n");
    append_numbers<std::uint32_t>(
        header, {as_halves ? vulkan_rgba16f : vulkan_rgba32f, channel_bytes, size, size, 0, 0, 6, count, 0});
    append_numbers<std::uint32_t>(
        header, {descriptor_at, notes_at - descriptor_at, notes_at, static_cast<std::uint32_t>(notes.size())});
    append_numbers<std::uint64_t>(header, {0, 0});
    // The index lists the largest level first, and the file holds the smallest first.
    std::uint64_t end = (notes_at + notes.size() + texel_bytes - 1) / texel_bytes * texel_bytes;
    for (const Cubemap& level : levels) end += level.texels().size() * texel_bytes;
    for (const Cubemap& level : levels) {
        const std::uint64_t bytes = level.texels().size() * texel_bytes;
        end -= bytes;
        append_numbers(header, {end, bytes, bytes});
    }
    header += descriptor + notes;
    pad_to(header, texel_bytes);

    AtomicFile file(path);
    file.write(header);
    for (std::size_t level = levels.size(); level-- > 0;) write_texels(file, levels[level], as_halves);
    file.commit();
}

Image read_ktx2(ImageSource& source) {
    source.take(12);
    const auto [format, channel_bytes, width, height, depth, layers, faces, levels, compression] =
        take_number<std::array<std::uint32_t, 9>>(source);
    if ((format != vulkan_rgba16f && format != vulkan_rgba32f) || faces != 6 || width != height || depth != 0 ||
        layers != 0 || compression != 0)
        source.fail(
            "of KTX 2 files, only a cube map of RGBA16F or RGBA32F without supercompression is read, as `bake` writes "
            "it");
    source.check_size(std::int64_t{4} * width, std::int64_t{2} * width);
    source.seek(80);
    const auto start = take_number<std::uint64_t>(source);
    if (start > source.size() ||
        source.size() - start < std::uint64_t{6} * width * width * (format == vulkan_rgba16f ? 8 : 16))
        source.fail_cut_short();
    source.seek(start);
    Cubemap cube(static_cast<int>(width));
    for (Color& texel : cube.texels())
        texel = as_light(format == vulkan_rgba16f ? glm::unpackHalf4x16(take_number<glm::uint64>(source))
                                                  : take_number<glm::vec4>(source));
    return to_latitude_longitude(cube);
}

}  // namespace ibl
