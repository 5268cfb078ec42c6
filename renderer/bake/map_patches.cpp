#include "bake/map_patches.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "core/parallel.hpp"

namespace ibl {
namespace {

/// The integrals of the radiance, and for each channel of the radiance times the direction.
struct LightMoments {
    glm::dvec3 light{0};
    glm::dmat3 directions{0};

    double total() const { return light.r + light.g + light.b; }
};

struct TexelRange {
    glm::ivec2 first;
    glm::ivec2 end;
};

Color darkest_of(const Image& map) {
    std::vector<Color> rows(map.height, Color(std::numeric_limits<float>::max()));
    parallel_for(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            Color least = rows[y];
            for (int x = 0; x < map.width; ++x) least = glm::min(least, map.color(y * map.width + x));
            rows[y] = least;
        }
    });
    Color least = rows.front();
    for (const Color& row : rows) least = glm::min(least, row);
    return least;
}

class PatchCutter {
public:
    PatchCutter(const Image& map, const MapPatches& scale, double first_azimuth, double leaf_angle)
        : map_(map),
          floor_(scale.floor),
          per_unit_(1.0 / scale.unit),
          first_azimuth_(first_azimuth),
          leaf_angle_(leaf_angle) {
        // Texels that are wider than a leaf are cut into equal parts.
        const glm::dvec2 turn(2 * std::numbers::pi, std::numbers::pi);
        parts_ = glm::ceil(turn / glm::dvec2(map.width, map.height) / leaf_angle);
        size_ = parts_ * glm::ivec2(map.width, map.height);
        step_ = turn / glm::dvec2(size_);
        for (int x = 0; x < size_.x; ++x) {
            const double left = first_azimuth + step_.x * x;
            columns_.emplace_back(step_.x, std::sin(left + step_.x) - std::sin(left),
                                  std::cos(left) - std::cos(left + step_.x));
            texel_of_column_.push_back(x / parts_.x);
        }
        const auto above = [](double polar) {
            return glm::dvec3(-std::cos(polar), (polar - std::sin(polar) * std::cos(polar)) / 2,
                              std::pow(std::sin(polar), 2) / 2);
        };
        for (int y = 0; y < size_.y; ++y) {
            rows_.push_back(above(step_.y * (y + 1)) - above(step_.y * y));
            sines_.push_back(std::sin(step_.y * (y + 0.5)));
        }
    }

    glm::ivec2 size() const { return size_; }

    LightMoments add_tree(const TexelRange& range, std::vector<kernel::MapPatch>& patches) const {
        // As a share of all the light, which the unit makes 3 x 4 pi.
        constexpr double bright = 12 * std::numbers::pi / 8192;
        const glm::ivec2 texels = range.end - range.first;
        const glm::dvec2 extent =
            glm::dvec2(texels) * step_ * glm::dvec2(sines_[std::clamp(size_.y / 2, range.first.y, range.end.y - 1)], 1);
        const bool is_small = std::max(extent.x, extent.y) <= leaf_angle_;
        const std::size_t own = patches.size();
        patches.emplace_back();
        LightMoments moments = is_small ? integrate(range) : LightMoments();
        const glm::dvec2 divisible = glm::mix(glm::dvec2(0), extent, glm::greaterThan(texels, glm::ivec2(1)));
        if (texels != glm::ivec2(1) && (!is_small || moments.total() > bright)) {
            moments = {};
            const glm::ivec2 pieces =
                1 + glm::ivec2(glm::greaterThan(divisible, 0.6 * glm::dvec2(divisible.y, divisible.x)));
            for (int i = 0; i < pieces.x * pieces.y; ++i) {
                const glm::ivec2 piece(i % pieces.x, i / pieces.x);
                const LightMoments part = add_tree(
                    {range.first + texels * piece / pieces, range.first + texels * (piece + 1) / pieces}, patches);
                moments.light += part.light;
                moments.directions += part.directions;
            }
        }
        if (moments.total() > 0) {
            patches[own] = patch_of(moments, range, glm::length(extent) / 2);
            patches[own].size = static_cast<int>(patches.size() - own);
        } else {
            patches.resize(own);
        }
        return moments;
    }

private:
    LightMoments integrate(const TexelRange& range) const {
        LightMoments moments;
        for (int y = range.first.y; y < range.end.y; ++y) {
            const std::size_t start = static_cast<std::size_t>(y / parts_.y) * map_.width;
            glm::dmat3 row(0);
            for (int x = range.first.x; x < range.end.x; ++x)
                row += glm::outerProduct(columns_[x], glm::dvec3(map_.color(start + texel_of_column_[x]) - floor_));
            const glm::dvec3 polar = rows_[y] * per_unit_;
            for (int c = 0; c < 3; ++c) {
                moments.light[c] += polar[0] * row[c][0];
                moments.directions[c] += glm::dvec3(polar[1] * row[c][1], polar[2] * row[c][0], polar[1] * row[c][2]);
            }
        }
        return moments;
    }

    kernel::MapPatch patch_of(const LightMoments& moments, const TexelRange& range, double radius) const {
        const glm::dvec3 center = moments.directions * glm::dvec3(1 / moments.total());
        const glm::vec2 angles = glm::dvec2(range.first + range.end) / 2.0 * step_ + glm::dvec2(first_azimuth_, 0);
        const glm::dvec3 middle(std::sin(angles.y) * std::cos(angles.x), std::cos(angles.y),
                                std::sin(angles.y) * std::sin(angles.x));
        kernel::MapPatch patch{.center = {center, std::max(1 - glm::length(center), 0.0)},
                               .light = {moments.light, radius + glm::distance(center, middle)}};
        for (int c = 0; c < 3; ++c) {
            const glm::dvec3 shift = moments.directions[c] - moments.light[c] * center;
            patch.shifts[c] = {shift, glm::dot(shift, center)};
        }
        return patch;
    }

    const Image& map_;
    Color floor_;
    double per_unit_;
    double first_azimuth_;
    double leaf_angle_;
    glm::ivec2 parts_{1};
    glm::ivec2 size_{1};
    glm::dvec2 step_{0};
    std::vector<glm::dvec3> columns_;  ///< the integrals of 1, the cosine and the sine of the azimuth
    std::vector<glm::dvec3> rows_;     ///< of 1, the sine and the cosine of the polar angle, times its sine
    std::vector<int> texel_of_column_;
    std::vector<double> sines_;
};

}  // namespace

MapPatches cut_into_patches(const Image& map, double first_azimuth, double least_alpha, double mean) {
    MapPatches patches{.floor = darkest_of(map),
                       .unit = std::max(static_cast<float>(mean), std::numeric_limits<float>::min())};
    const PatchCutter cutter(map, patches, first_azimuth, std::clamp(0.8 * least_alpha, 0.0062, 0.05));
    constexpr glm::ivec2 roots(8, 4);
    std::vector<std::vector<kernel::MapPatch>> trees(std::size_t{roots.x} * roots.y);
    parallel_for(trees.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        const glm::ivec2 place(i % roots.x, i / roots.x);
        cutter.add_tree({cutter.size() * place / roots, cutter.size() * (place + 1) / roots}, trees[i]);
        trees[i].shrink_to_fit();
    });
    std::size_t count = 0;
    for (const auto& tree : trees) count += tree.size();
    patches.list.reserve(count);
    for (auto& tree : trees) std::ranges::copy(std::exchange(tree, {}), std::back_inserter(patches.list));
    return patches;
}

}  // namespace ibl
