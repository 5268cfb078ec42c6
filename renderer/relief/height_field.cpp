#include "relief/height_field.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "scene/texel_values.hpp"

namespace ibl {
namespace {

int wrapped(double index, int size, Wrap wrap) {
    if (wrap == Wrap::repeat) index -= size * std::floor(index / size);
    if (wrap == Wrap::mirror)
        index = std::abs(index + 0.5 - 2.0 * size * std::round((index + 0.5) / (2.0 * size))) - 0.5;
    return index > 0 ? static_cast<int>(std::min<double>(index, size - 1)) : 0;
}

}  // namespace

HeightField::HeightField(const Material& material, double coarseness)
    : texture_(*material.texture("displacement")),
      scale_(material.number("displacement") * material.number("displacement_height")) {
    for (const auto& [square, image] : texture_.image->tiles())
        grids_[{square.x, square.y}] = grid_of(*image, coarseness);
    if (grids_.empty()) {
        grids_[{0, 0}] = grid_of(*texture_.image, coarseness);
    } else {
        texture_.wrap_u = texture_.wrap_v = Wrap::clamp;
    }
}

HeightField::Grid HeightField::grid_of(const TextureImage& image, double coarseness) const {
    const glm::i64vec2 full(image.width(), image.height());
    const auto step = static_cast<std::int64_t>(std::clamp(coarseness, 1.0, 1e6));
    Grid grid{glm::max(full / step, std::int64_t{1}), {}};
    grid.heights.resize(static_cast<std::size_t>(grid.size.x) * grid.size.y);
    std::vector<float> counts(grid.heights.size());
    image.read([&](std::span<const std::byte> texels) {
        for (std::int64_t y = 0; y < full.y; ++y) {
            for (std::int64_t x = 0; x < full.x; ++x) {
                const std::int64_t cell = y * grid.size.y / full.y * grid.size.x + x * grid.size.x / full.x;
                const float value = texel_value(texels, image.depth(), y * full.x + x)[texture_.channel];
                grid.heights[cell] += (value - grid.heights[cell]) / ++counts[cell];
            }
        }
    });
    return grid;
}

float HeightField::at(const glm::vec2& uv) const {
    glm::dvec2 point = glm::dmat3x2(texture_.transform) * glm::dvec3(uv, 1);
    auto found = grids_.begin();
    if (!texture_.image->tiles().empty()) {
        // A vertex on a tile's very edge belongs to whichever side has one.
        const auto tile_at = [&](double x, double y) {
            const glm::ivec2 corner = glm::floor(glm::clamp(point + 1e-4 * glm::dvec2(x, y), -1e6, 1e6));
            return (found = grids_.find({corner.x, -corner.y})) != grids_.end();
        };
        if (!tile_at(1, 1) && !tile_at(-1, 1) && !tile_at(1, -1) && !tile_at(-1, -1)) return 0;
        point -= glm::dvec2(found->first.first, -found->first.second);
    }
    const Grid& grid = found->second;
    point = point * glm::dvec2(grid.size) - 0.5;
    const glm::dvec2 corner = texture_.nearest ? glm::round(point) : glm::floor(point);
    const glm::vec2 share = texture_.nearest ? glm::dvec2(0) : point - corner;
    const auto height = [&](int right, int down) {
        return grid
            .heights[static_cast<std::size_t>(wrapped(corner.y + down, grid.size.y, texture_.wrap_v)) * grid.size.x +
                     wrapped(corner.x + right, grid.size.x, texture_.wrap_u)];
    };
    return scale_ * std::lerp(std::lerp(height(0, 0), height(1, 0), share.x),
                              std::lerp(height(0, 1), height(1, 1), share.x), share.y);
}

double texels_in_unit_square(const Texture& texture) {
    const TextureImage& image = texture.image->tiles().empty() ? *texture.image : *texture.image->tiles().front().image;
    return static_cast<double>(image.texel_count()) *
           std::abs(glm::determinant(glm::dmat2(glm::mat2(texture.transform))));
}

}  // namespace ibl
