#include "compare/faults/picture_faults.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "core/parallel.hpp"
#include "post/display.hpp"

namespace ibl {
namespace {

/// A search encodes millions of values. The table is over their roots, where the curve is nearly straight.
float quick_srgb(float linear) {
    constexpr int steps = 4096;
    static const std::vector<float> table = [] {
        std::vector<float> values(steps + 1);
        for (int i = 0; i <= steps; ++i) values[i] = linear_to_srgb(static_cast<float>(i * i) / (steps * steps));
        return values;
    }();
    return table[static_cast<std::size_t>(std::lround(std::sqrt(linear > 0 ? std::min(linear, 1.0F) : 0) * steps))];
}

Color through_curve(const Color& radiance, const PictureFaults& faults) {
    if (faults.curve == Curve::reinhard) return radiance / (1.0F + radiance);
    if (faults.curve == Curve::ours) return tone_mapped(radiance, faults.tonemap);
    return tone_mapped(radiance * static_cast<float>(bright_aces_gain), Tonemap::aces);
}

}  // namespace

bool has_fault(const PictureFaults& faults, PictureFault kind, const PictureFaults& sound) {
    using enum PictureFault;
    if (kind == flip_vertical) return faults.flips_rows;
    if (kind == flip_horizontal) return faults.flips_columns;
    if (kind == channels) return faults.channels != sound.channels;
    if (kind == encoding) return faults.encoding != sound.encoding;
    if (kind == tonemap) return faults.curve != sound.curve || faults.tonemap != sound.tonemap;
    return std::abs(std::log(faults.gain)) > std::log(least_gain) + 1e-9;
}

std::string order_of_channels(const PictureFaults& faults) {
    std::string order;
    for (const int channel : faults.channels) order += "RGB"[channel];
    return order;
}

std::string name_of_curve(const PictureFaults& faults) {
    if (faults.curve == Curve::ours) return std::string(tonemap_names[static_cast<std::size_t>(faults.tonemap)]);
    return faults.curve == Curve::reinhard ? "reinhard" : "aces";
}

std::string describe_fault(const PictureFaults& faults, PictureFault kind) {
    using enum PictureFault;
    if (kind == flip_vertical) return "is flipped vertically";
    if (kind == flip_horizontal) return "is flipped horizontally";
    if (kind == channels) return "has its channels in the order " + order_of_channels(faults);
    if (kind == encoding)
        return faults.encoding == Encoding::never ? "lacks the sRGB encoding" : "is sRGB-encoded once too often";
    if (kind == tonemap) return "has the tone curve " + name_of_curve(faults);
    return fmt::format("has a gain of {:.3g}", faults.gain);
}

Screen toned(const Image& radiance, double exposure, const PictureFaults& faults) {
    Screen screen{{radiance.width, radiance.height}, std::vector<glm::vec4>(radiance.pixel_count())};
    const auto gain = static_cast<float>(exposure * faults.gain);
    for (std::size_t i = 0; i < screen.pixels.size(); ++i) {
        const float alpha = std::clamp(radiance.opacity(i), 0.0F, 1.0F);
        if (alpha == 0) continue;
        Color color = through_curve(glm::max(radiance.color(i), 0.0F) * (gain / alpha), faults);
        for (int times = 0; times < static_cast<int>(faults.encoding); ++times)
            color = {quick_srgb(color.r), quick_srgb(color.g), quick_srgb(color.b)};
        screen.pixels[i] = alpha * glm::vec4(color, 1);
    }
    return screen;
}

Screen arranged(const Screen& screen, const PictureFaults& faults, const Color& backdrop) {
    Screen result{screen.size};
    result.pixels.reserve(screen.pixels.size());
    const auto [red, green, blue] = faults.channels;
    for (int y = 0; y < screen.size.y; ++y) {
        for (int x = 0; x < screen.size.x; ++x) {
            const glm::vec4& own = screen.at(faults.flips_columns ? screen.size.x - 1 - x : x,
                                             faults.flips_rows ? screen.size.y - 1 - y : y);
            result.pixels.emplace_back(Color(own[red], own[green], own[blue]) + (1 - own.a) * backdrop, own.a);
        }
    }
    return result;
}

Screen halved(const Screen& screen) {
    Screen half{screen.size / 2};
    half.pixels.reserve(screen.pixels.size() / 4);
    for (int y = 0; y + 1 < screen.size.y; y += 2) {
        for (int x = 0; x + 1 < screen.size.x; x += 2)
            half.pixels.push_back(
                (screen.at(x, y) + screen.at(x + 1, y) + screen.at(x, y + 1) + screen.at(x + 1, y + 1)) / 4.0F);
    }
    return half;
}

Image resized(const Image& image, glm::ivec2 size) {
    Image result{.width = size.x, .height = size.y, .from_integers = image.from_integers};
    result.rgb.resize(3 * result.pixel_count());
    result.alpha.resize(result.pixel_count());
    const glm::dvec2 step = glm::dvec2(image.width, image.height) / glm::dvec2(size);
    parallel_for(result.pixel_count(), 1 << 10, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const glm::dvec2 low =
                step * glm::dvec2(glm::ivec2(static_cast<int>(i) % size.x, static_cast<int>(i) / size.x));
            const glm::dvec2 high = glm::min(low + step, glm::dvec2(image.width, image.height));
            glm::dvec4 sum(0);
            for (int y = static_cast<int>(low.y); y < high.y; ++y) {
                for (int x = static_cast<int>(low.x); x < high.x; ++x) {
                    const glm::dvec2 shared =
                        glm::min(high, glm::dvec2(x + 1, y + 1)) - glm::max(low, glm::dvec2(x, y));
                    const std::size_t pixel = static_cast<std::size_t>(y) * image.width + x;
                    const glm::dvec4 own(image.color(pixel), image.opacity(pixel));
                    if (std::isfinite(own.r + own.g + own.b + own.a)) sum += shared.x * shared.y * own;
                }
            }
            sum /= step.x * step.y;
            for (int c = 0; c < 3; ++c) result.rgb[3 * i + c] = static_cast<float>(sum[c]);
            result.alpha[i] = static_cast<float>(sum.a);
        }
    });
    return result;
}

glm::ivec2 size_with(const glm::ivec2& size, double pixels) {
    const double zoom = std::min(std::sqrt(pixels / size.x / size.y), 1.0);
    return 2 * glm::max(glm::ivec2(glm::round(glm::dvec2(size) * zoom / 2.0)), 1);
}

}  // namespace ibl
