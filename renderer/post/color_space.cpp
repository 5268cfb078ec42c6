#include "post/color_space.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "compute/matmul.hpp"

namespace ibl {

void convert_to_rec709(Device& device, Image& image) {
    if (!image.to_rec709) return;
    // Pixels are rows, so the matrix is needed transposed: GLM's columns, read as rows.
    const glm::mat3 matrix(*image.to_rec709);
    multiply(device, image.rgb, std::span(glm::value_ptr(matrix), 9), image.rgb, {image.pixel_count(), 3, 3});
    image.to_rec709.reset();
}

}  // namespace ibl
