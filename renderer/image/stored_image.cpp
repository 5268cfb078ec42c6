#include "image/stored_image.hpp"

#include <cmath>

#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "image/light_layers.hpp"
#include "image/lobe_layers.hpp"

namespace ibl {
namespace {

/// Replaces the first three of every `stride` values, in place and on all cores.
template <class Change>
void change_colors(BulkVector<float>& values, std::size_t stride, const Change& change) {
    parallel_for(values.size() / stride, 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t pixel = begin; pixel < end; ++pixel) {
            float* rgb = &values[stride * pixel];
            const Color changed = change(Color(rgb[0], rgb[1], rgb[2]));
            for (int c = 0; c < 3; ++c) rgb[c] = changed[c];
        }
    });
}

bool starts_with_rgb(const Layer& layer) {
    const std::vector<std::string>& names = layer.channels;
    return names.size() >= 3 && names[0].ends_with(".R") && names[1].ends_with(".G") && names[2].ends_with(".B");
}

}  // namespace

Color fused_product(const glm::dmat3& matrix, const Color& color) {
    Color sum(matrix[0] * static_cast<double>(color.r));
    sum = matrix[1] * static_cast<double>(color.g) + glm::dvec3(sum);
    return matrix[2] * static_cast<double>(color.b) + glm::dvec3(sum);
}

Image in_rec709(StoredImage stored) {
    return stored.conversion ? converted(std::move(stored.image), *stored.conversion) : std::move(stored.image);
}

Image converted(Image image, const glm::dmat3& conversion) {
    // In floats, as the hash has it.
    const glm::dmat3 matrix = glm::mat3(conversion);
    const auto convert = [&](const Color& color) { return fused_product(matrix, color); };
    // A file does not say how its channels vary together, so this is the most that the variance can be.
    const glm::dmat3 weights(glm::abs(matrix[0]), glm::abs(matrix[1]), glm::abs(matrix[2]));
    const auto bound = [&](const Color& variance) {
        const Color deviation = fused_product(weights, glm::sqrt(variance));
        return deviation * deviation;
    };

    change_colors(image.rgb, 3, convert);
    // Other programs keep normals and identifiers in R, G and B too, so only our own names count.
    for (Layer& layer : image.layers) {
        if (!starts_with_rgb(layer)) continue;
        const std::size_t stride = layer.channels.size();
        if (layer.name == "albedo" || layer.name.starts_with("group") || !light_group_of(layer).empty() ||
            is_lobe_layer(layer))
            change_colors(layer.values, stride, convert);
        if (layer.name == "variance") change_colors(layer.values, stride, bound);
    }
    return image;
}

std::string map_hash(const Image& texels, const std::optional<glm::dmat3>& conversion) {
    Hasher hasher;
    if (conversion) hasher.add_value(glm::mat3(*conversion));
    return hasher.add_value(texels.width).add_values(texels.rgb).hex();
}

}  // namespace ibl
