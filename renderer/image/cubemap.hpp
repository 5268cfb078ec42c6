#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "image/image.hpp"

namespace ibl {

enum class CubeFace { px, nx, py, ny, pz, nz };

inline constexpr std::array cube_faces{CubeFace::px, CubeFace::nx, CubeFace::py,
                                       CubeFace::ny, CubeFace::pz, CubeFace::nz};

inline constexpr std::array cube_face_names{"px", "nx", "py", "ny", "pz", "nz"};

/// Radiance on the six faces of a cube, in scene axes and laid out as KTX and Vulkan define.
class Cubemap {
public:
    /// A place on a face, in texels from its top left corner.
    struct Point {
        CubeFace face;
        glm::dvec2 place;
    };

    /// Black, with faces of `size` x `size` texels.
    explicit Cubemap(int size);

    int size() const { return size_; }
    std::span<const Color> texels() const { return texels_; }  ///< face by face, in reading order
    std::span<Color> texels() { return texels_; }
    Color& texel(CubeFace face, glm::ivec2 place) { return texels_[index_of(face, place)]; }
    const Color& texel(CubeFace face, glm::ivec2 place) const { return texels_[index_of(face, place)]; }

    /// Of a texel, exactly.
    double solid_angle(glm::ivec2 place) const;

    Image face_image(CubeFace face) const;

    /// Directions need not have a length of 1, and this one ends on the cube.
    glm::dvec3 direction_of(const Point& point) const;
    Point point_of(const glm::dvec3& direction) const;

    /// Bilinear, and continuous from face to face.
    Color radiance(const glm::dvec3& direction) const;

private:
    std::size_t index_of(CubeFace face, glm::ivec2 place) const {
        return (static_cast<std::size_t>(face) * size_ + place.y) * size_ + place.x;
    }
    /// `place` may lie one texel outside the face.
    Color texel_or_neighbour(CubeFace face, glm::ivec2 place) const;

    int size_;
    BulkVector<Color> texels_;
};

/// A map in the default layout that sends the same light from each of its texels as the cube does from there.
Image to_latitude_longitude(const Cubemap& cube);

}  // namespace ibl
