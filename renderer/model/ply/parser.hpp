#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scene/mesh.hpp"

namespace ibl {

/// A PLY file's lists. Strips have become faces, and every vertex index is in range.
struct PlyContent {
    static constexpr std::uint32_t no_texture = 0xFFFF'FFFF;

    Mesh vertices;         ///< without triangles
    glm::dvec3 origin{0};  ///< the point of the file that their positions are taken from
    std::vector<std::string> texture_files;
    std::vector<std::uint32_t> face_sizes;
    std::vector<std::uint32_t> corners;  ///< of one face after another

    // Each is empty, or has a value for every corner or face.
    std::vector<glm::vec2> corner_uvs;
    std::vector<glm::vec4> face_colors;
    std::vector<std::uint32_t> face_textures;  ///< among the files, or `no_texture`
};

/// Throws an InputError that names `file`.
PlyContent parse_ply(std::string_view bytes, const std::string& file);

}  // namespace ibl
