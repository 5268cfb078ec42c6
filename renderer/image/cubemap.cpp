#include "image/cubemap.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/parallel.hpp"

namespace ibl {
namespace {

struct FaceAxes {
    glm::dvec3 out;
    glm::dvec3 right;
    glm::dvec3 down;
};

constexpr std::array<FaceAxes, 6> face_axes{{{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
                                             {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                             {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
                                             {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
                                             {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
                                             {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}}};

float mean_luminance(const Cubemap& cube) {
    double sum = 0;
    for (const Color& texel : cube.texels()) sum += luminance(texel);
    return static_cast<float>(sum / static_cast<double>(cube.texels().size()));
}

/// Averages a cube over the texels of a latitude-longitude map, by Simpson's rule.
class TexelAverager {
public:
    TexelAverager(const Cubemap& cube, int height)
        : cube_(cube),
          polar_(circle(0, height, height)),
          azimuth_(circle(-std::numbers::pi, 2 * height, height)),
          bright_(4 * mean_luminance(cube)) {}

    /// Nine points do where light is smooth or dim. A sun may be one texel of the cube, and needs more.
    Color mean(glm::ivec2 texel) const {
        const Estimate rough = estimate(texel, 2);
        const bool is_peak = rough.brightest > std::max(bright_, 1.25F * rough.darkest);
        return is_peak ? estimate(texel, finest).mean : rough.mean;
    }

private:
    static constexpr int finest = 16;

    struct Estimate {
        Color mean{0};
        float darkest = std::numeric_limits<float>::max();
        float brightest = 0;
    };

    /// Cosines and sines, `finest` to a texel.
    static std::vector<glm::dvec2> circle(double start, int texels, int texels_in_half_turn) {
        std::vector<glm::dvec2> points;
        for (int i = 0; i <= finest * texels; ++i) {
            const double angle = start + std::numbers::pi * i / (finest * texels_in_half_turn);
            points.emplace_back(std::cos(angle), std::sin(angle));
        }
        return points;
    }

    Estimate estimate(glm::ivec2 texel, int steps) const {
        const auto simpson = [&](int i) { return i % steps == 0 ? 1 : 2 + 2 * (i % 2); };
        const int stride = finest / steps;
        Estimate result;
        glm::dvec3 sum(0);
        double weights = 0;
        for (int row = 0; row <= steps; ++row) {
            const glm::dvec2 polar = polar_[finest * texel.y + stride * row];
            for (int column = 0; column <= steps; ++column) {
                const glm::dvec2 azimuth = azimuth_[finest * texel.x + stride * column];
                const Color radiance = cube_.radiance({polar.y * azimuth.x, polar.x, polar.y * azimuth.y});
                const double weight = simpson(row) * simpson(column) * std::abs(polar.y);
                sum += glm::dvec3(radiance) * weight;
                weights += weight;
                result.darkest = std::min(result.darkest, luminance(radiance));
                result.brightest = std::max(result.brightest, luminance(radiance));
            }
        }
        result.mean = sum / weights;
        return result;
    }

    const Cubemap& cube_;
    std::vector<glm::dvec2> polar_;
    std::vector<glm::dvec2> azimuth_;
    float bright_;
};

}  // namespace

Cubemap::Cubemap(int size) : size_(size), texels_(cube_faces.size() * size * size, Color(0)) {}

double Cubemap::solid_angle(glm::ivec2 place) const {
    const auto from_middle = [&](int right, int down) {
        const glm::dvec2 corner = glm::dvec2(place + glm::ivec2(right, down)) * (2.0 / size_) - 1.0;
        return std::atan2(corner.x * corner.y, std::sqrt(1 + glm::dot(corner, corner)));
    };
    return from_middle(0, 0) + from_middle(1, 1) - from_middle(0, 1) - from_middle(1, 0);
}

Image Cubemap::face_image(CubeFace face) const {
    const float* first = &texel(face, {0, 0}).r;
    return {.width = size_, .height = size_, .rgb = {first, first + std::size_t{3} * size_ * size_}};
}

glm::dvec3 Cubemap::direction_of(const Point& point) const {
    const FaceAxes& axes = face_axes[static_cast<std::size_t>(point.face)];
    const glm::dvec2 from_middle = point.place * (2.0 / size_) - 1.0;
    return axes.out + from_middle.x * axes.right + from_middle.y * axes.down;
}

Cubemap::Point Cubemap::point_of(const glm::dvec3& direction) const {
    const glm::dvec3 extent = glm::abs(direction);
    int axis = extent.y > extent.x ? 1 : 0;
    if (extent.z > extent[axis]) axis = 2;
    const int face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
    const glm::dvec2 across(glm::dot(direction, face_axes[face].right), glm::dot(direction, face_axes[face].down));
    return {cube_faces[face], (across / extent[axis] + 1.0) * (size_ / 2.0)};
}

Color Cubemap::texel_or_neighbour(CubeFace face, glm::ivec2 place) const {
    const glm::ivec2 inside = glm::clamp(place, 0, size_ - 1);
    if (place == inside) return texel(face, place);
    const auto over_edge = [&](glm::ivec2 outside) {
        const Point point = point_of(direction_of({face, glm::dvec2(outside) + 0.5}));
        return texel(point.face, glm::clamp(glm::ivec2(point.place), 0, size_ - 1));
    };
    if (place.x == inside.x || place.y == inside.y) return over_edge(place);
    // Only three texels meet at a corner of the cube.
    return texel(face, inside) / 3.0F + over_edge({place.x, inside.y}) / 3.0F + over_edge({inside.x, place.y}) / 3.0F;
}

Color Cubemap::radiance(const glm::dvec3& direction) const {
    const Point point = point_of(direction);
    const glm::ivec2 after(point.place + 0.5);
    const glm::vec2 blend(point.place + 0.5 - glm::dvec2(after));
    const auto along = [&](int y) {
        return glm::mix(texel_or_neighbour(point.face, {after.x - 1, y}), texel_or_neighbour(point.face, {after.x, y}),
                        blend.x);
    };
    return glm::mix(along(after.y - 1), along(after.y), blend.y);
}

Image to_latitude_longitude(const Cubemap& cube) {
    // Four faces go round the horizon. Small ones get more texels, which cost little and blur less.
    const int height = std::max(2 * cube.size(), 128);
    Image map{.width = 2 * height, .height = height};
    map.rgb.resize(3 * map.pixel_count());
    const TexelAverager averager(cube, height);
    parallel_for(map.pixel_count(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (std::size_t texel = begin; texel < end; ++texel) {
            const Color mean = averager.mean({texel % map.width, texel / map.width});
            for (int c = 0; c < 3; ++c) map.rgb[3 * texel + c] = mean[c];
        }
    });
    return map;
}

}  // namespace ibl
