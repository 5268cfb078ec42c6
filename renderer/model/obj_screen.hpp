#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ibl {

/// What tinyobjloader would lose: faces of over 255 corners, names of materials that no .mtl defines, and spaces in
/// the names of .mtl files.
struct ObjSurvey {
    struct Face {
        std::uint32_t corners = 0;
        std::uint32_t material = 0;  ///< index into `materials`
    };

    std::vector<Face> faces;
    std::vector<std::string> materials;  ///< those that faces use; an empty name for faces without one
    std::vector<std::string> libraries;  ///< what follows each `mtllib`
    bool has_colors = false;
};

/// Readies `text` for tinyobjloader, which reads a bad number as 0 and lets bad indices through. Throws an InputError
/// with the line for those, and blanks all but the vertices, faces and smoothing groups.
ObjSurvey screen_obj(std::string& text, const std::string& file);

}  // namespace ibl
