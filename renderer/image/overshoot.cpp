#include "image/overshoot.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

namespace ibl {

void record_backdrop(const Color& radiance, Image& image) {
    image.attributes[backdrop_attribute] = fmt::format("{} {} {}", radiance.r, radiance.g, radiance.b);
}

void lift_undershoot(Image& image) {
    Color backdrop(0);
    if (const auto found = image.attributes.find(backdrop_attribute); found != image.attributes.end())
        std::istringstream(found->second) >> backdrop.r >> backdrop.g >> backdrop.b;
    for (std::size_t pixel = 0; pixel < image.alpha.size(); ++pixel) {
        float& alpha = image.alpha[pixel];
        const std::span<float> color = std::span(image.rgb).subspan(3 * pixel, 3);
        float more = std::max(-alpha, 0.0F);
        for (int c = 0; c < 3; ++c) {
            if (backdrop[c] > 0) more = std::max(more, std::min(-color[c] / backdrop[c], 1 - alpha));
        }
        alpha += more;
        for (int c = 0; c < 3; ++c) color[c] += more * backdrop[c];
    }
    for (float& value : image.rgb) value = std::max(value, 0.0F);
}

void cut_overshoot(Image& image) {
    lift_undershoot(image);
    for (float& alpha : image.alpha) alpha = std::min(alpha, 1.0F);
}

}  // namespace ibl
