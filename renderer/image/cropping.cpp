#include "image/cropping.hpp"

namespace ibl {

void crop(BulkVector<float>& values, int whole_width, int whole_height, const PixelRegion& region) {
    const std::size_t channels = values.size() / whole_width / whole_height;
    const std::size_t row = channels * region.width;
    BulkVector<float> kept(row * region.height);
    for (std::size_t y = 0; y < static_cast<std::size_t>(region.height); ++y)
        std::copy_n(values.data() + channels * ((region.y + y) * whole_width + region.x), row, kept.data() + y * row);
    values = std::move(kept);
}

void crop(Image& whole, const PixelRegion& region) {
    if (region.width == whole.width && region.height == whole.height) return;
    crop(whole.rgb, whole.width, whole.height, region);
    crop(whole.alpha, whole.width, whole.height, region);
    for (Layer& layer : whole.layers) crop(layer.values, whole.width, whole.height, region);
    whole.placement = {region.x, region.y, whole.width, whole.height};
    whole.width = region.width;
    whole.height = region.height;
}

}  // namespace ibl
