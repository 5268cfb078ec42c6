#include "image/cube_cross.hpp"

#include <algorithm>
#include <vector>

#include <glm/geometric.hpp>

#include "image/bad_texels.hpp"

namespace ibl {
namespace {

int face_size_of(const Image& cross) { return std::min(cross.width, cross.height) / 3; }

Color light_of(const Image& cross, glm::ivec2 pixel) {
    return as_light(cross.color(static_cast<std::size_t>(pixel.y) * cross.width + pixel.x));
}

/// Calls `visit(is_on_face, colour)` for every `stride`th pixel of every `stride`th row.
template <class Visit>
void visit_cross(const Image& cross, int stride, const Visit& visit) {
    const int size = face_size_of(cross);
    for (int y = stride / 2; y < cross.height; y += stride) {
        for (int x = stride / 2; x < cross.width; x += stride)
            visit(x / size == 1 || y / size == 1, light_of(cross, {x, y}));
    }
}

template <class Key>
Color median_by(std::vector<Color> colors, const Key& key) {
    const auto middle = colors.begin() + std::ssize(colors) / 2;
    std::ranges::nth_element(colors, middle, {}, key);
    return *middle;
}

/// KTX's faces are mirror images of the view from inside, since the scene's axes are right-handed.
struct FaceInCross {
    glm::ivec2 square;
    bool mirrored_in_y = false;  ///< rather than in x
};

FaceInCross find_in_cross(CubeFace face, bool upright) {
    constexpr std::array<FaceInCross, 6> level{
        {{{2, 1}}, {{0, 1}}, {{1, 0}, true}, {{1, 2}, true}, {{3, 1}}, {{1, 1}}}};
    return upright && face == CubeFace::pz ? FaceInCross{{1, 3}, true} : level[static_cast<std::size_t>(face)];
}

}  // namespace

bool has_shape_of_cross(const Image& image) {
    return 3 * std::max(image.width, image.height) == 4 * std::min(image.width, image.height);
}

bool looks_like_cross(const Image& image) {
    if (!has_shape_of_cross(image)) return false;
    std::vector<Color> faces;
    std::vector<Color> corners;
    visit_cross(image, 1 + face_size_of(image) / 32,
                [&](bool is_on_face, const Color& color) { (is_on_face ? faces : corners).push_back(color); });
    const Color blank = median_by(corners, luminance);
    const auto from_blank = [&](const Color& color) { return glm::distance(glm::dvec3(color), glm::dvec3(blank)); };

    // Lossy files smear the faces into the corners, so these need only be nearly blank. Medians see past a sun...
    constexpr double nearly = 0.05;
    const double usual_on_faces = from_blank(median_by(faces, from_blank));
    if (from_blank(median_by(corners, from_blank)) > nearly * usual_on_faces) return false;
    if (usual_on_faces == 0 && blank != Color(0)) return false;  // an even sky

    // ...and sums see a lamp in a corner.
    double on_faces = 0;
    double in_corners = 0;
    visit_cross(image, 1, [&](bool is_on_face, const Color& color) {
        (is_on_face ? on_faces : in_corners) += from_blank(color);
    });
    return in_corners < nearly * on_faces;
}

Cubemap fold_cross(const Image& image) {
    const int size = face_size_of(image);
    Cubemap cube(size);
    for (const CubeFace face : cube_faces) {
        const auto [square, mirrored_in_y] = find_in_cross(face, image.height > image.width);
        for (int y = 0; y < size; ++y) {
            for (int x = 0; x < size; ++x) {
                const glm::ivec2 place = mirrored_in_y ? glm::ivec2(x, size - 1 - y) : glm::ivec2(size - 1 - x, y);
                cube.texel(face, {x, y}) = light_of(image, square * size + place);
            }
        }
    }
    return cube;
}

}  // namespace ibl
