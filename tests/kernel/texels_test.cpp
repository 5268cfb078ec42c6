#include <algorithm>
#include <cstring>
#include <numeric>

#include <doctest/doctest.h>
#include <glm/gtc/packing.hpp>

#include "prepare/reduced_texture.hpp"
#include "render/device_texels.hpp"
#include "support/probe.hpp"

namespace ibl::test {
namespace {

using SharedImage = std::shared_ptr<const TextureImage>;
constexpr std::uint64_t one_mib = 1 << 20;
constexpr std::uint64_t one_gib = 1 << 30;

/// A layout reads no texels.
SharedImage hollow_image(int side, TexelDepth depth = TexelDepth::byte) {
    return std::make_shared<TextureImage>(side, side, BulkVector<std::uint8_t>(), depth);
}

template <class Number>
SharedImage image_of_numbers(int width, int height, TexelDepth depth, const std::vector<Number>& numbers) {
    BulkVector<std::uint8_t> bytes(sizeof(Number) * numbers.size());
    std::memcpy(bytes.data(), numbers.data(), bytes.size());
    return std::make_shared<TextureImage>(width, height, std::move(bytes), depth);
}

template <class Number>
std::vector<Number> numbers_in(std::span<const std::byte> bytes) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return numbers;
}

TexelLayout layout_of(const std::vector<SharedImage>& images, const TexelRoom& room) {
    std::vector<Material> materials(images.size());
    for (std::size_t i = 0; i < images.size(); ++i) materials[i].set_texture("color", Texture{images[i]});
    return lay_out_texels(materials, room);
}

std::vector<int> widths_in(const TexelLayout& layout) {
    std::vector<int> widths(layout.images.size());
    std::ranges::transform(layout.images, widths.begin(), [](const PlacedImage& placed) { return placed.size.x; });
    return widths;
}

TEST_CASE("texels are paged only beyond one buffer, or beyond 32 bits of words") {
    const std::vector images{hollow_image(4096), hollow_image(4096)};
    CHECK_FALSE(layout_of(images, {one_gib, 129 * one_mib}).is_paged());
    CHECK(layout_of(images, {one_gib, 100 * one_mib}).page_bytes == 64 * one_mib);

    const std::vector huge{hollow_image(23000, TexelDepth::single), hollow_image(23000, TexelDepth::single),
                           hollow_image(23000, TexelDepth::single), hollow_image(1)};
    const TexelLayout layout = layout_of(huge, {70 * one_gib, 40 * one_gib});
    CHECK(layout.is_paged());
    CHECK(widths_in(layout) == std::vector{23000, 23000, 23000, 1});
    CHECK(std::uint64_t{256} * layout.first_texel({huge.back()}) == 1280 + std::uint64_t{3} * 16 * 23000 * 23000);
}

TEST_CASE("the largest textures are halved, and no more than needed") {
    // 4, 64, 64 and 32 MiB.
    const std::vector images{hollow_image(1024), hollow_image(4096), hollow_image(4096),
                             hollow_image(2048, TexelDepth::half)};
    const auto widths_within = [&](std::uint64_t bytes) { return widths_in(layout_of(images, {bytes, one_gib})); };
    CHECK(widths_within(165 * one_mib) == std::vector{1024, 4096, 4096, 2048});
    CHECK(widths_within(160 * one_mib) == std::vector{1024, 4096, 2048, 2048});
    CHECK(widths_within(100 * one_mib) == std::vector{1024, 2048, 2048, 2048});
    CHECK(widths_within(60 * one_mib) == std::vector{1024, 2048, 2048, 1024});
}

TEST_CASE("an image that is read both as sRGB and as linear is stored twice only when reduced") {
    const SharedImage image = hollow_image(1024);
    const Texture color{.image = image, .srgb = true};
    const std::array materials{Material().set_texture("color", color).set_texture("bump", Texture{image})};
    CHECK(lay_out_texels(materials, {5 * one_mib, one_gib}).images.size() == 1);
    const TexelLayout reduced = lay_out_texels(materials, {3 * one_mib, one_gib});
    CHECK(widths_in(reduced) == std::vector{512, 512});
    CHECK(reduced.place_of(color).srgb);
    CHECK_FALSE(reduced.place_of({image}).srgb);
}

TEST_CASE("a reduced texture has the mean of the light, at every depth") {
    // One white texel in four. A quarter is 0.537099 in sRGB.
    const auto mean_of = [](TexelDepth depth, auto white, bool srgb) {
        std::vector<decltype(white)> numbers(16);
        std::fill_n(numbers.begin(), 4, white);
        return numbers_in<decltype(white)>(reduce_texture(*image_of_numbers(2, 2, depth, numbers), {1, 1}, srgb));
    };
    CHECK(mean_of(TexelDepth::byte, std::uint8_t{255}, true) == std::vector<std::uint8_t>{137, 137, 137, 64});
    CHECK(mean_of(TexelDepth::byte, std::uint8_t{255}, false) == std::vector<std::uint8_t>(4, 64));
    CHECK(mean_of(TexelDepth::word, std::uint16_t{65535}, true) ==
          std::vector<std::uint16_t>{35199, 35199, 35199, 16384});
    CHECK(mean_of(TexelDepth::half, glm::packHalf1x16(12), false) == std::vector(4, glm::packHalf1x16(3)));
    CHECK(mean_of(TexelDepth::single, 12.0F, false) == std::vector(4, 3.0F));

    const SharedImage odd =
        image_of_numbers(3, 1, TexelDepth::single, std::vector<glm::vec4>{{}, glm::vec4(3), glm::vec4(6)});
    CHECK(numbers_in<float>(reduce_texture(*odd, {2, 1}, false)) == std::vector<float>{1, 1, 1, 1, 5, 5, 5, 5});
}

TEST_CASE("images keep their texels through pages, reductions and other scenes") {
    std::vector<std::uint32_t> numbers(std::size_t{64} * 64);
    std::iota(numbers.begin(), numbers.end(), 1);
    const SharedImage first = image_of_numbers(64, 64, TexelDepth::byte, numbers);
    const SharedImage second = image_of_numbers(64, 64, TexelDepth::byte, numbers);
    DeviceTexels texels;
    const auto bytes_held_after = [&](const std::vector<SharedImage>& images, std::uint64_t room) {
        texels.move_to(device(), layout_of(images, {room, 8192}), room);
        for (const SharedImage& image : {first, second})
            image->read([&](auto bytes) { CHECK((numbers_in<std::uint32_t>(bytes) == numbers)); });
        return texels.bytes_held();
    };
    constexpr std::uint64_t alone = 1280 + 4 * 64 * 64;
    CHECK(bytes_held_after({first}, 2 * alone) == alone);
    CHECK(bytes_held_after({second}, 2 * alone) == 2 * alone);
    CHECK(bytes_held_after({first}, alone) == alone);
    CHECK(bytes_held_after({first, second}, alone) == 0);
}

}  // namespace
}  // namespace ibl::test
