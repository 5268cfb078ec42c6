#pragma once

#include <cstring>
#include <span>

#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>
#include <glm/vec4.hpp>

#include "scene/texture.hpp"

// Texels of any depth as floats, with 1 for the largest integer.
namespace ibl {

inline glm::vec4 texel_value(std::span<const std::byte> texels, TexelDepth depth, std::size_t index) {
    const auto stored_as = [&](auto stored) {
        std::memcpy(&stored, &texels[sizeof stored * index], sizeof stored);
        return stored;
    };
    if (depth == TexelDepth::byte) return glm::unpackUnorm4x8(stored_as(glm::uint()));
    if (depth == TexelDepth::word) return glm::unpackUnorm4x16(stored_as(glm::uint64()));
    if (depth == TexelDepth::half) return glm::unpackHalf4x16(stored_as(glm::uint64()));
    return stored_as(glm::vec4());
}

inline void set_texel(std::span<std::uint8_t> texels, TexelDepth depth, std::size_t index, const glm::vec4& value) {
    const auto store = [&](auto stored) { std::memcpy(&texels[sizeof stored * index], &stored, sizeof stored); };
    if (depth == TexelDepth::byte) store(glm::packUnorm4x8(value));
    if (depth == TexelDepth::word) store(glm::packUnorm4x16(value));
    if (depth == TexelDepth::half) store(glm::packHalf4x16(value));
    if (depth == TexelDepth::single) store(value);
}

}  // namespace ibl
