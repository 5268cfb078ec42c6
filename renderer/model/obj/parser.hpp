#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace ibl {

/// What an OBJ file says that bears on its materials.
struct ObjSurvey {
    std::vector<std::string> materials;  ///< those that faces use; an empty name for faces without one
    std::vector<std::string> libraries;  ///< what follows each `mtllib`
    bool has_colors = false;
};

/// Indexes each list on its own, with -1 for none.
struct ObjCorner {
    int position = -1;
    int uv = -1;
    int normal = -1;
};

struct ObjFace {
    std::uint32_t corners = 0;   ///< how many
    std::uint32_t material = 0;  ///< index into the survey's
    int smoothing_group = 0;     ///< 0 is flat
};

/// An OBJ file's lists. There is at least one face, and every index is in range.
struct ObjContent {
    ObjSurvey survey;
    glm::dvec3 origin{0};  ///< the point of the file that positions are taken from
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> colors;  ///< as written, for each position or for none
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;  ///< NaN where the file's is not finite
    std::vector<ObjFace> faces;
    std::vector<ObjCorner> corners;  ///< of one face after another
};

/// Throws an InputError with the line. tinyobjloader cannot do this job: it reads a bad number as 0 and knows no line,
/// and its callbacks leave out vertex colours and smoothing groups.
ObjContent parse_obj(std::string text, const std::string& file);

}  // namespace ibl
