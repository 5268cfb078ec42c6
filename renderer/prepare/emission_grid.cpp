#include "prepare/emission_grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/hash.hpp"
#include "core/memo.hpp"
#include "scene/texel_values.hpp"

namespace ibl {
namespace {

constexpr int most_grid_cells = 256;

/// The cells that a stretch along one axis covers, as two runs from a first to an end, since it may wrap round.
std::array<glm::ivec2, 2> runs_of_cells(double low, double high, int cells, Wrap wrap) {
    const auto run = [&](double from, double to) {
        const auto cell = [&](double place) { return static_cast<int>(std::clamp<double>(place, 0, cells - 1)); };
        return glm::ivec2(cell(std::min(from, to)), cell(std::max(from, to)) + 1);
    };
    if (!(high - low < cells) && (wrap != Wrap::clamp || !std::isfinite(high - low))) return {run(0, cells)};
    if (wrap == Wrap::clamp) return {run(low, high)};
    const double period = std::floor(low / cells);
    low -= period * cells;
    high -= period * cells;
    if (wrap == Wrap::repeat) return {run(low, high), high > cells ? run(0, high - cells) : glm::ivec2(0)};
    if (high > cells) low = std::min(low, 2 * cells - high);
    return {std::fmod(period, 2) == 0 ? run(low, high) : run(cells - low, cells - high)};
}

}  // namespace

std::shared_ptr<const EmissionGrid> EmissionGrid::of(const Material& material) {
    static Memo<std::pair<const TextureImage*, std::uint64_t>, EmissionGrid> made;
    const Texture* texture = material.texture("emission");
    if (texture == nullptr || !texture->image->tiles().empty()) return nullptr;
    const Color emission = material.color("emission");
    return made.get({texture->image.get(), Hasher().add_each(texture->srgb, emission).value()}, {texture->image},
                    [&] { return EmissionGrid(*texture, emission); });
}

EmissionGrid::EmissionGrid(const Texture& texture, const Color& emission)
    : size_(glm::min(glm::ivec2(texture.image->width(), texture.image->height()), most_grid_cells)),
      texel_(glm::dvec2(size_) / glm::dvec2(texture.image->width(), texture.image->height())),
      sums_(static_cast<std::size_t>(size_.x + 1) * (size_.y + 1), glm::dvec2(0)) {
    const TextureImage& image = *texture.image;
    std::array<float, 256> of_bytes{};
    for (std::size_t i = 0; i < of_bytes.size(); ++i) of_bytes[i] = srgb_to_linear(static_cast<float>(i) / 255);
    const auto linear = [&](float stored) {
        if (!texture.srgb) return std::max(stored, 0.0F);
        return image.depth() == TexelDepth::byte ? of_bytes[static_cast<std::size_t>(stored * 255.5F)]
                                                 : srgb_to_linear(std::max(stored, 0.0F));
    };
    const int stride = size_.x + 1;
    image.read([&](std::span<const std::byte> texels) {
        for (int y = 0; y < image.height(); ++y) {
            glm::dvec2* row = &sums_[(static_cast<int>((y + 0.5) * texel_.y) + 1) * stride + 1];
            for (int x = 0; x < image.width(); ++x) {
                const glm::vec4 texel =
                    texel_value(texels, image.depth(), static_cast<std::size_t>(y) * image.width() + x);
                const double level = luminance(emission * Color(linear(texel.r), linear(texel.g), linear(texel.b)));
                if (level > 0 && std::isfinite(level))
                    row[static_cast<int>((x + 0.5) * texel_.x)] +=
                        glm::dvec2(level, level * level) * (texel_.x * texel_.y);
            }
        }
    });
    for (int y = 1; y <= size_.y; ++y) {
        glm::dvec2 in_row(0);
        for (int x = 1; x <= size_.x; ++x) {
            in_row += sums_[y * stride + x];
            sums_[y * stride + x] = sum_before(x, y - 1) + in_row;
        }
    }
}

EmissionGrid::Level EmissionGrid::around(const Texture& texture, const std::array<glm::vec2, 3>& uvs) const {
    const auto in_cells = [&](int corner) {
        return glm::dvec2(texture.transform * glm::vec3(uvs[corner], 1)) * glm::dvec2(size_);
    };
    // A lookup blends in the next texel, which is larger if the device has too little memory for the image.
    const glm::dvec2 margin = glm::max(texel_, 0.5);
    const glm::dvec2 low = glm::min(glm::min(in_cells(0), in_cells(1)), in_cells(2)) - margin;
    const glm::dvec2 high = glm::max(glm::max(in_cells(0), in_cells(1)), in_cells(2)) + margin;
    glm::dvec2 sum(0);
    double cells = 0;
    for (const glm::ivec2& rows : runs_of_cells(low.y, high.y, size_.y, texture.wrap_v)) {
        for (const glm::ivec2& columns : runs_of_cells(low.x, high.x, size_.x, texture.wrap_u)) {
            sum += (sum_before(columns.y, rows.y) - sum_before(columns.x, rows.y)) -
                   (sum_before(columns.y, rows.x) - sum_before(columns.x, rows.x));
            cells += (columns.y - columns.x) * (rows.y - rows.x);
        }
    }
    const bool is_rounding = sum.x < 1e-13 * sums_.back().x;
    return is_rounding ? Level{} : Level{sum.x / cells, std::max(sum.y, 0.0) / cells};
}

EmissionGrid::Level EmissionGrid::overall() const {
    const glm::dvec2 mean = sums_.back() / static_cast<double>(size_.x * size_.y);
    return {mean.x, mean.y};
}

}  // namespace ibl
