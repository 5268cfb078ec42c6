#pragma once

#include <optional>
#include <string>

#include <glm/mat3x3.hpp>

#include "image/image.hpp"

namespace ibl {

/// An image in its file's own primaries. Only the readers see one.
struct StoredImage {
    Image image;
    std::optional<glm::dmat3> conversion;  ///< to Rec. 709, if the file names other primaries
    bool is_by_profile = false;            ///< it names them in an ICC profile
};

/// Rounds once for each term, as a fused multiply-add does, so that processors with and without one agree.
Color fused_product(const glm::dmat3& matrix, const Color& color);

/// Converts the picture, and those layers that are known to hold colour or its variance.
Image in_rec709(StoredImage stored);

/// Parts and checkpoints hold this, so it must never change.
std::string map_hash(const Image& texels, const std::optional<glm::dmat3>& conversion = {});

/// With its colours, and its layers of colours, in other primaries.
Image converted(Image image, const glm::dmat3& conversion);

}  // namespace ibl
