#include "prepare/reduced_texture.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include "core/color.hpp"
#include "core/parallel.hpp"
#include "prepare/overlaps.hpp"

namespace ibl {
namespace {

/// Alpha is linear in any encoding.
glm::vec4 with_curve(float (*curve)(float), const glm::vec4& texel) {
    return {curve(texel.r), curve(texel.g), curve(texel.b), texel.a};
}

template <class Stored, class Unpack, class Pack>
BulkVector<std::byte> reduce_texels(const TextureImage& image, glm::ivec2 size, bool srgb, bool is_weighted,
                                    const Unpack& unpack, const Pack& pack) {
    BulkVector<std::byte> reduced(sizeof(Stored) * size.x * size.y);
    // It is never 0, so an area that is clear all over keeps its plain mean.
    const auto weight_of = [&](double alpha) { return is_weighted ? std::max(alpha, 0.0) + 1e-9 : 1; };
    const auto reduce_row = [&](std::span<const std::byte> texels, std::size_t y) {
        std::vector<glm::dvec4> row(image.width(), glm::dvec4(0));
        for_each_overlap(y, size.y, image.height(), [&](std::size_t fine_y, double top, double bottom) {
            for (std::size_t x = 0; x < row.size(); ++x) {
                Stored stored{};
                std::memcpy(&stored, &texels[sizeof(Stored) * (fine_y * row.size() + x)], sizeof(Stored));
                const glm::vec4 texel = unpack(stored);
                const glm::dvec3 color(srgb ? with_curve(srgb_to_linear, texel) : texel);
                row[x] += glm::dvec4(color * weight_of(texel.a), texel.a) * ((bottom - top) * size.y);
            }
        });
        for (int x = 0; x < size.x; ++x) {
            glm::dvec4 mean(0);
            for_each_overlap(x, size.x, image.width(), [&](std::size_t fine_x, double left, double right) {
                mean += row[fine_x] * ((right - left) * size.x);
            });
            mean = {glm::dvec3(mean) / weight_of(mean.a), mean.a};
            const Stored stored = pack(srgb ? with_curve(linear_to_srgb, mean) : glm::vec4(mean));
            std::memcpy(&reduced[sizeof(Stored) * (y * size.x + x)], &stored, sizeof(Stored));
        }
    };
    image.read([&](std::span<const std::byte> texels) {
        parallel_for(size.y, 16, [&](std::size_t begin, std::size_t end) {
            for (std::size_t y = begin; y < end; ++y) reduce_row(texels, y);
        });
    });
    return reduced;
}

}  // namespace

BulkVector<std::byte> reduce_texture(const TextureImage& image, glm::ivec2 size, bool srgb, bool is_weighted) {
    if (image.depth() == TexelDepth::byte)
        return reduce_texels<glm::uint>(image, size, srgb, is_weighted, glm::unpackUnorm4x8, glm::packUnorm4x8);
    if (image.depth() == TexelDepth::word)
        return reduce_texels<glm::uint64>(image, size, srgb, is_weighted, glm::unpackUnorm4x16, glm::packUnorm4x16);
    if (image.depth() == TexelDepth::half)
        return reduce_texels<glm::uint64>(image, size, srgb, is_weighted, glm::unpackHalf4x16, glm::packHalf4x16);
    return reduce_texels<glm::vec4>(image, size, srgb, is_weighted, std::identity(), std::identity());
}

}  // namespace ibl
