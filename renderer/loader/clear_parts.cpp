#include "loader/clear_parts.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <glm/common.hpp>
#include <glm/gtc/packing.hpp>

#include "core/color.hpp"
#include "core/memo.hpp"

namespace ibl::loader {
namespace {

/// The highest value of an image's channel in each cell of a coarse grid.
class ChannelPeaks {
public:
    ChannelPeaks(const TextureImage& image, int channel)
        : size_(image.width(), image.height()),
          cell_((size_ + 63) / 64),
          cells_((size_ + cell_ - 1) / cell_),
          peaks_(static_cast<std::size_t>(cells_.x) * cells_.y) {
        image.read([&](std::span<const std::byte> texels) {
            switch (image.depth()) {
            case TexelDepth::byte:
                return scan<std::uint8_t>(texels, channel, [](float value) { return value / 255; });
            case TexelDepth::word:
                return scan<std::uint16_t>(texels, channel, [](float value) { return value / 65535; });
            case TexelDepth::half:  // those that are not negative are in the order of their bits
                return scan<std::int16_t>(texels, channel, [](std::int16_t bits) {
                    return glm::unpackHalf1x16(static_cast<std::uint16_t>(bits));
                });
            case TexelDepth::single:
                return scan<float>(texels, channel, [](float value) { return value; });
            }
        });
        highest_ = std::ranges::max(peaks_);
    }

    float highest() const { return highest_; }

    /// Of all that lookups between those coordinates can reach.
    float within(const Texture& texture, const glm::vec2& low, const glm::vec2& high) const {
        glm::ivec2 first(0);
        glm::ivec2 last = cells_ - 1;
        for (int axis = 0; axis < 2; ++axis) {
            const float blur = texture.nearest ? 0 : 0.5F;
            const auto size = static_cast<float>(size_[axis]);
            float from = low[axis] * size - blur;
            float to = high[axis] * size + blur;
            const Wrap wrap = axis == 0 ? texture.wrap_u : texture.wrap_v;
            if (wrap == Wrap::repeat) {
                const float shift = std::floor(from / size) * size;
                from -= shift;
                to -= shift;
            }
            if (!std::isfinite(from + to) || (wrap != Wrap::clamp && (from < 0 || to > size))) continue;
            first[axis] = static_cast<int>(std::clamp(from, 0.0F, size - 1)) / cell_[axis];
            last[axis] = static_cast<int>(std::clamp(to, 0.0F, size - 1)) / cell_[axis];
        }
        float most = 0;
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) most = std::max(most, peaks_[y * cells_.x + x]);
        }
        return most;
    }

private:
    template <class Stored, class Decode>
    void scan(std::span<const std::byte> texels, int channel, const Decode& decode) {
        for (int y = 0; y < size_.y; ++y) {
            const std::byte* row = &texels[(std::size_t{4} * y * size_.x + channel) * sizeof(Stored)];
            for (int column = 0; column < cells_.x; ++column) {
                Stored most = 0;
                for (int x = column * cell_.x; x < std::min((column + 1) * cell_.x, size_.x); ++x) {
                    Stored value = 0;
                    std::memcpy(&value, row + 4 * sizeof(Stored) * x, sizeof(Stored));
                    most = std::max(most, value);
                }
                float& peak = peaks_[y / cell_.y * cells_.x + column];
                peak = std::max(peak, decode(most));
            }
        }
    }

    glm::ivec2 size_;
    glm::ivec2 cell_;
    glm::ivec2 cells_;
    std::vector<float> peaks_;
    float highest_ = 0;
};

std::shared_ptr<const ChannelPeaks> peaks_of(const Texture& texture) {
    static Memo<std::pair<const TextureImage*, int>, ChannelPeaks> scanned;
    return scanned.get({texture.image.get(), texture.channel}, {texture.image},
                       [&] { return ChannelPeaks(*texture.image, texture.channel); });
}

float peak_on_triangle(const ChannelPeaks& peaks, const Texture& texture, const Mesh& mesh, const glm::uvec3& corners) {
    const BulkVector<glm::vec2>& uvs = mesh.uv_sets[texture.uv_set];
    if (uvs.empty()) return peaks.highest();
    const auto at = [&](int corner) { return texture.transform * glm::vec3(uvs[corners[corner]], 1); };
    return peaks.within(texture, glm::min(glm::min(at(0), at(1)), at(2)), glm::max(glm::max(at(0), at(1)), at(2)));
}

}  // namespace

bool shows_nowhere(const Material& material, const Mesh* mesh) {
    const auto mode = static_cast<AlphaMode>(material.number("alpha_mode"));
    if (mode == AlphaMode::opaque) return false;
    const auto is_clear = [&](float factor) {
        const float alpha = material.number("alpha") * factor;
        return mode == AlphaMode::mask ? alpha < material.number("alpha_cutoff") : alpha <= 0;
    };
    if (material.number("alpha") == 0) return is_clear(0);
    const Texture* texture = material.texture("alpha");
    const std::shared_ptr<const ChannelPeaks> peaks = texture != nullptr ? peaks_of(*texture) : nullptr;
    const auto decoded = [&](float stored) { return texture->srgb ? srgb_to_linear(stored) : stored; };
    if (is_clear(peaks ? decoded(peaks->highest()) : 1)) return true;
    if (mesh == nullptr) return false;
    const bool has_colors = !mesh->colors.empty() && !material.is_initial("vertex_colors");
    return std::ranges::all_of(mesh->triangles, [&](const glm::uvec3& corners) {
        const auto own = [&](int corner) { return has_colors ? mesh->colors[corners[corner]].a : 1; };
        const float of_texture = peaks ? decoded(peak_on_triangle(*peaks, *texture, *mesh, corners)) : 1;
        return is_clear(of_texture * std::max({own(0), own(1), own(2)}));
    });
}

}  // namespace ibl::loader
