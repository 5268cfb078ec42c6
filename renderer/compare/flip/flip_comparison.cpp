#include "compare/flip/flip_comparison.hpp"

#include <numeric>

#include "compare/flip/flip.hpp"

namespace ibl {
namespace {

std::vector<float> exposures_to_see(const ImagePair& pair, const Image& image) {
    std::vector<float> luminances;
    luminances.reserve(image.pixel_count());
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        if (pair.counts(pixel)) luminances.push_back(luminance(image.color(pixel)));
    }
    return flip_exposures(std::move(luminances));
}

std::vector<float> flip_of_colors(const ImagePair& pair, bool is_hdr) {
    if (!is_hdr) return ldr_flip(pair.image, pair.golden);
    // A black golden, for which HDR-FLIP is not defined, must still show whatever light the image has.
    std::vector<float> exposures = exposures_to_see(pair, pair.golden);
    if (exposures.empty()) exposures = exposures_to_see(pair, pair.image);
    if (exposures.empty()) exposures = {1};
    return hdr_flip(pair.image, pair.golden, exposures);
}

bool differ_in_alpha(const ImagePair& pair) {
    for (std::size_t pixel = 0; pixel < pair.image.pixel_count(); ++pixel) {
        if (pair.image.opacity(pixel) != pair.golden.opacity(pixel)) return true;
    }
    return false;
}

/// Alpha as the grey picture that an image editor shows of it.
Image matte_of(const Image& image) {
    Image matte{image.width, image.height};
    matte.rgb.resize(image.rgb.size());
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        const float alpha = image.opacity(pixel);
        std::fill_n(&matte.rgb[3 * pixel], 3, alpha < 1 ? srgb_to_linear(alpha) : 1);
    }
    return matte;
}

/// The eye's filters spread an error beyond the mask, where it does not count.
std::vector<float> inside_mask(const ImagePair& pair, std::vector<float> errors) {
    for (std::size_t pixel = 0; pixel < pair.mask.size(); ++pixel) {
        if (!pair.counts(pixel)) errors[pixel] = 0;
    }
    return errors;
}

double mean_flip(const ImagePair& pair, const std::vector<float>& errors) {
    return std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(pair.counted_pixels());
}

/// The box round the patch that holds the most error in one place. It spreads from the worst block of pixels through
/// all that have half as much, so that a lone speck does not draw it away.
PixelRegion worst_flip_patch(const std::vector<float>& errors, const Image& image) {
    constexpr int side = 8;
    const int columns = (image.width + side - 1) / side;
    const int rows = (image.height + side - 1) / side;
    const auto for_each_pixel = [&](int block, const auto& visit) {
        const int left = block % columns * side;
        const int top = block / columns * side;
        for (int y = top; y < std::min(top + side, image.height); ++y) {
            for (int x = left; x < std::min(left + side, image.width); ++x) visit(x, y, errors[pixel_at(image, x, y)]);
        }
    };
    std::vector<float> sums(static_cast<std::size_t>(columns) * rows);
    for (int block = 0; block < columns * rows; ++block) {
        for_each_pixel(block, [&](int /*x*/, int /*y*/, float error) { sums[block] += error; });
    }
    const auto worst = static_cast<int>(std::ranges::max_element(sums) - sums.begin());
    const float level = sums[worst] / (2 * side * side);

    PixelTally patch;
    std::vector<bool> is_reached(sums.size());
    is_reached[worst] = true;
    for (std::vector<int> open{worst}; !open.empty();) {
        const int block = open.back();
        open.pop_back();
        int pixels = 0;
        for_each_pixel(block, [&](int x, int y, float error) {
            ++pixels;
            if (error >= level) patch.add(x, y);
        });
        if (sums[block] < level * static_cast<float>(pixels)) continue;
        for (int row = std::max(block / columns - 1, 0); row < std::min(block / columns + 2, rows); ++row) {
            for (int x = std::max(block % columns - 1, 0); x < std::min(block % columns + 2, columns); ++x) {
                if (!is_reached[row * columns + x]) open.push_back(row * columns + x);
                is_reached[row * columns + x] = true;
            }
        }
    }
    return patch.box;
}

}  // namespace

FlipVerdict compare_with_flip(const ImagePair& pair, const CompareOptions& options) {
    FlipVerdict verdict;
    verdict.error.is_hdr = !pair.image.from_integers && !pair.golden.from_integers;
    verdict.errors = inside_mask(pair, flip_of_colors(pair, verdict.error.is_hdr));
    verdict.error.mean = mean_flip(pair, verdict.errors);
    verdict.error.max = std::ranges::max(verdict.errors);
    // FLIP knows no alpha, and so would not see that a caught shadow is gone.
    if (differ_in_alpha(pair)) {
        const std::vector<float> errors = inside_mask(pair, ldr_flip(matte_of(pair.image), matte_of(pair.golden)));
        verdict.error.alpha_mean = mean_flip(pair, errors);
        std::ranges::transform(errors, verdict.errors, verdict.errors.begin(),
                               [](float one, float other) { return std::max(one, other); });
    }
    verdict.agree = std::max(verdict.error.mean, verdict.error.alpha_mean) <= options.flip_mean;
    if (!verdict.agree) verdict.region = worst_flip_patch(verdict.errors, pair.image);
    return verdict;
}

}  // namespace ibl
