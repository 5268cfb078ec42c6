#include <cstring>
#include <limits>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/memory.hpp"
#include "ibl/error.hpp"
#include "model/array/array.hpp"
#include "model/texture_file.hpp"

namespace ibl {
namespace {

template <class Number>
constexpr Number full_value = std::is_integral_v<Number> ? std::numeric_limits<Number>::max() : 1;

std::size_t channels_in(const Array::Content& array) { return array.shape.size() == 3 ? array.shape[2] : 1; }

/// One or two channels are grey, and the last of two or four is alpha.
template <class Number>
std::array<Number, 4> rgba_at(const BulkVector<Number>& values, std::size_t channels, std::size_t pixel) {
    const Number* own = &values[channels * pixel];
    const std::size_t step = channels < 3 ? 0 : 1;
    return {own[0], own[step], own[2 * step], channels % 2 == 0 ? own[channels - 1] : full_value<Number>};
}

template <class Number>
std::shared_ptr<const TextureImage> texture_of_integers(const Array::Content& array, TexelDepth depth) {
    const std::size_t pixels = array.shape[0] * array.shape[1];
    BulkVector<std::uint8_t> texels(4 * sizeof(Number) * pixels);
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        const auto texel = rgba_at(std::get<BulkVector<Number>>(array.values), channels_in(array), pixel);
        std::memcpy(&texels[sizeof(texel) * pixel], texel.data(), sizeof(texel));
    }
    return std::make_shared<TextureImage>(array.shape[1], array.shape[0], std::move(texels), depth);
}

}  // namespace

void check_is_image(const Array::Content& array) {
    const std::vector<std::size_t>& shape = array.shape;
    if (shape.size() < 2 || shape.size() > 3 || channels_in(array) > 4 || std::ranges::count(shape, 0) > 0)
        throw InputError("an image must have the shape (height, width) or (height, width, 1 to 4), not " +
                         array.shape_as_text());
    if (std::max(shape[0], shape[1]) > limits::image_side || shape[0] * shape[1] > limits::image_pixels)
        throw InputError(fmt::format("an image may have at most {} pixels a side and {} in all, not {}",
                                     limits::image_side, limits::image_pixels, array.shape_as_text()));
    if (std::holds_alternative<BulkVector<std::int64_t>>(array.values))
        throw InputError("these integers could mean anything: give floats, or uint8 or uint16 as a PNG has them");
}

Image image_of_array(const Array::Content& array) {
    Image image{.width = static_cast<int>(array.shape[1]), .height = static_cast<int>(array.shape[0])};
    const std::size_t channels = channels_in(array);
    require_memory(4 * sizeof(float) * image.pixel_count(), "an array's image");
    image.rgb.resize(3 * image.pixel_count());
    if (channels % 2 == 0) image.alpha.resize(image.pixel_count());
    std::visit(
        [&]<class Number>(const BulkVector<Number>& values) {
            constexpr auto full = static_cast<float>(full_value<Number>);
            image.from_integers = std::is_integral_v<Number>;
            for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
                const auto texel = rgba_at(values, channels, pixel);
                for (int c = 0; c < 3; ++c) {
                    const float value = static_cast<float>(texel[c]) / full;
                    image.rgb[3 * pixel + c] = image.from_integers ? srgb_to_linear(value) : value;
                }
                if (!image.alpha.empty()) image.alpha[pixel] = static_cast<float>(texel[3]) / full;
            }
        },
        array.values);
    return image;
}

std::shared_ptr<const TextureImage> texture_of_array(const Array::Content& array) {
    const std::scoped_lock lock(array.mutex);
    std::shared_ptr<const TextureImage> texture = array.texture.lock();
    if (texture) return texture;
    if (std::holds_alternative<BulkVector<std::uint8_t>>(array.values)) {
        texture = texture_of_integers<std::uint8_t>(array, TexelDepth::byte);
    } else if (std::holds_alternative<BulkVector<std::uint16_t>>(array.values)) {
        texture = texture_of_integers<std::uint16_t>(array, TexelDepth::word);
    } else {
        texture = float_texture(image_of_array(array));
    }
    array.texture = texture;
    return texture;
}

}  // namespace ibl
