#include "compare/mask.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"

namespace ibl {

std::vector<std::uint8_t> PictureMask::within(const PixelRegion& region) const {
    std::vector<std::uint8_t> part;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            const bool is_inside = x >= 0 && x < width && y >= 0 && y < height;
            part.push_back(is_inside ? values[static_cast<std::size_t>(y) * width + x] : 0);
        }
    }
    return part;
}

PictureMask read_mask(const std::filesystem::path& file) {
    const Image read = read_image(file, ImageContent::everything, Observer().warn);
    const Image& image = read.ignoring_profile();
    // A JPEG's black rings beside an edge.
    const float black = image.is_lossy ? srgb_to_linear(0.125F) : 0;
    PictureMask mask{image.width, image.height, std::vector<std::uint8_t>(image.pixel_count())};
    for (std::size_t i = 0; i < image.rgb.size(); ++i) {
        if (std::abs(image.rgb[i]) > black) mask.values[i / 3] = 1;
    }
    if (std::ranges::count(mask.values, 1) == 0)
        throw InputError(fmt::format("{}: this mask is black all over, so nothing would be compared", to_utf8(file)));
    return mask;
}

void blank_outside(std::span<const std::uint8_t> mask, Image& image) {
    const auto blank = [&](BulkVector<float>& values, float value) {
        const std::size_t channels = values.size() / mask.size();
        for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
            if (mask[pixel] == 0) std::ranges::fill(std::span(values).subspan(channels * pixel, channels), value);
        }
    };
    blank(image.rgb, 0);
    blank(image.alpha, 1);
    for (Layer& layer : image.layers) blank(layer.values, 0);
}

}  // namespace ibl
