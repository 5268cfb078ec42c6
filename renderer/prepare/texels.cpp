#include "prepare/texels.hpp"

#include <limits>

#include "core/hash.hpp"
#include "ibl/error.hpp"
#include "shared/texture.h"

namespace ibl {

std::uint64_t TexelLayout::identity() const {
    std::uint64_t sum = 0;
    for (const auto& image : images) sum += Hasher().add_value(image.get()).value();
    return sum;
}

TexelLayout lay_out_texels(std::span<const Material> materials) {
    TexelLayout layout{.bytes = sizeof(float) * kernel::SRGB_LEVELS};
    for (const Material& material : materials) {
        for (const auto& [parameter, texture] : material.textures()) {
            if (layout.first_texels.contains(texture.image.get())) continue;
            // A deep texel is read as one vector, which must be aligned.
            if (texture.image->depth() != TexelDepth::byte) layout.bytes = (layout.bytes + 15) / 16 * 16;
            layout.first_texels.emplace(texture.image.get(), layout.bytes / 4);
            layout.images.push_back(texture.image);
            layout.bytes += texture.image->bytes();
        }
    }
    if (layout.bytes / 4 > std::numeric_limits<std::uint32_t>::max())
        throw InputError("the scene's textures take more than 16 GiB");
    return layout;
}

std::vector<float> srgb_table() {
    std::vector<float> table(kernel::SRGB_LEVELS);
    for (std::size_t level = 0; level < table.size(); ++level)
        table[level] = srgb_to_linear(static_cast<float>(level) / 255);
    return table;
}

}  // namespace ibl
