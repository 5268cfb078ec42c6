#include "prepare/reduced_texture.hpp"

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
BulkVector<std::byte> reduce_texels(const TextureImage& image, glm::ivec2 size, bool srgb, const Unpack& unpack,
                                    const Pack& pack) {
    BulkVector<std::byte> reduced(sizeof(Stored) * size.x * size.y);
    const auto reduce_row = [&](std::span<const std::byte> texels, std::size_t y) {
        std::vector<glm::dvec4> row(image.width(), glm::dvec4(0));
        for_each_overlap(y, size.y, image.height(), [&](std::size_t fine_y, double top, double bottom) {
            for (std::size_t x = 0; x < row.size(); ++x) {
                Stored stored{};
                std::memcpy(&stored, &texels[sizeof(Stored) * (fine_y * row.size() + x)], sizeof(Stored));
                const glm::vec4 texel = unpack(stored);
                row[x] += glm::dvec4(srgb ? with_curve(srgb_to_linear, texel) : texel) * ((bottom - top) * size.y);
            }
        });
        for (int x = 0; x < size.x; ++x) {
            glm::dvec4 mean(0);
            for_each_overlap(x, size.x, image.width(), [&](std::size_t fine_x, double left, double right) {
                mean += row[fine_x] * ((right - left) * size.x);
            });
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

BulkVector<std::byte> reduce_texture(const TextureImage& image, glm::ivec2 size, bool srgb) {
    if (image.depth() == TexelDepth::byte)
        return reduce_texels<glm::uint>(image, size, srgb, glm::unpackUnorm4x8, glm::packUnorm4x8);
    if (image.depth() == TexelDepth::word)
        return reduce_texels<glm::uint64>(image, size, srgb, glm::unpackUnorm4x16, glm::packUnorm4x16);
    if (image.depth() == TexelDepth::half)
        return reduce_texels<glm::uint64>(image, size, srgb, glm::unpackHalf4x16, glm::packHalf4x16);
    return reduce_texels<glm::vec4>(image, size, srgb, std::identity(), std::identity());
}

}  // namespace ibl
