#include "compare/likely_cause.hpp"

#include <array>
#include <functional>
#include <limits>
#include <vector>

#include <fmt/format.h>
#include <glm/vec2.hpp>

#include "compare/faults/fitter.hpp"
#include "compare/mask.hpp"
#include "compare/noise/noise_comparison.hpp"
#include "core/parallel.hpp"
#include "post/exposure.hpp"

namespace ibl {
namespace {

/// Something that may have been done to the golden. By default, nothing.
struct Mistake {
    std::string description{};
    glm::ivec2 shift{0, 0};
    bool flips_columns = false;
    bool flips_rows = false;
    std::array<std::size_t, 3> channels{0, 1, 2};  ///< the golden's channel for each of the image's
    std::function<float(float)> curve = [](float value) { return value; };

    std::size_t source(const Image& golden, int x, int y) const {
        return pixel_at(golden, flips_columns ? golden.width - 1 - x : x - shift.x,
                        flips_rows ? golden.height - 1 - y : y - shift.y);
    }

    /// The pixels of the image that have a source.
    PixelRegion reach(const Image& image) const {
        return {std::max(shift.x, 0), std::max(shift.y, 0), image.width - std::abs(shift.x),
                image.height - std::abs(shift.y)};
    }
};

/// Relative and at most 1, so that neither a sun nor a firefly outweighs the rest of the picture.
float misfit(float found, float wanted) {
    constexpr float black = 1e-4F;
    return std::min(1.0F, std::abs(found - wanted) / (std::abs(found) + std::abs(wanted) + black));
}

struct Misfit {
    double color = 0;
    double alpha = 0;
};

Misfit whole_misfit(const ImagePair& pair) {
    Misfit sum;
    pair.for_each_finite([&](int /*x*/, int /*y*/, const glm::vec4& found, const glm::vec4& wanted) {
        for (int c = 0; c < 3; ++c) sum.color += misfit(found[c], wanted[c]);
        sum.alpha += std::abs(found.a - wanted.a);
    });
    return sum;
}

/// The share of the difference that `mistake` leaves unexplained, judged on every `step`th row and column.
/// It is taken for 1 as soon as the misfit that is left stands for more than `hopeless` in the whole picture.
double unexplained(const ImagePair& pair, const Mistake& mistake, int step, double hopeless) {
    const PixelRegion region = mistake.reach(pair.image);
    double before = 0;
    double after = 0;
    for (int y = region.y; y < region.y + region.height; y += step) {
        for (int x = region.x + y / step % step; x < region.x + region.width; x += step) {
            const std::size_t pixel = pixel_at(pair.image, x, y);
            const std::size_t source = mistake.source(pair.golden, x, y);
            if (!pair.counts(pixel) || !pair.counts(source)) continue;
            for (std::size_t c = 0; c < 3; ++c) {
                const float found = pair.image.rgb[3 * pixel + c];
                before += misfit(found, pair.golden.rgb[3 * pixel + c]);
                after += misfit(found, mistake.curve(pair.golden.rgb[3 * source + mistake.channels[c]]));
            }
            before += std::abs(pair.image.opacity(pixel) - pair.golden.opacity(pixel));
            after += std::abs(pair.image.opacity(pixel) - pair.golden.opacity(source));
        }
        if (after * step * step > hopeless) return 1;
    }
    return before > 0 ? after / before : 1;
}

/// The median over small blocks: sums are not biased by lopsided noise, and a median is not swayed by fireflies.
float typical_gain(const ImagePair& pair) {
    constexpr int block = 8;
    const int columns = pair.image.width / block + 1;
    std::vector<glm::dvec2> sums(static_cast<std::size_t>(columns * (pair.image.height / block + 1)), glm::dvec2(0));
    pair.for_each_finite([&](int x, int y, const glm::vec4& found, const glm::vec4& wanted) {
        const int index = y / block * columns + x / block;
        sums[static_cast<std::size_t>(index)] += glm::dvec2(luminance(Color(found)), luminance(Color(wanted)));
    });
    std::vector<double> gains;
    for (const glm::dvec2& sum : sums) {
        if (sum.x > 0 && sum.y > 0) gains.push_back(sum.x / sum.y);
    }
    if (gains.empty()) return 1;
    const auto middle = gains.begin() + std::ssize(gains) / 2;
    std::ranges::nth_element(gains, middle);
    return static_cast<float>(std::min<double>(*middle, std::numeric_limits<float>::max()));
}

Mistake best_shift(const ImagePair& pair, double hopeless) {
    constexpr int farthest = 12;
    constexpr double samples = 4096;
    const int step = std::max(1, static_cast<int>(std::sqrt(static_cast<double>(pair.image.pixel_count()) / samples)));
    const glm::ivec2 range(std::min(farthest, pair.image.width / 4), std::min(farthest, pair.image.height / 4));
    Mistake best;
    std::pair least(1.0, 0);  // of equally good shifts, the shortest
    for (int y = -range.y; y <= range.y; ++y) {
        for (int x = -range.x; x <= range.x; ++x) {
            const std::pair score(unexplained(pair, {.shift = {x, y}}, step, hopeless), std::abs(x) + std::abs(y));
            if (score >= least) continue;
            least = score;
            best.shift = {x, y};
        }
    }
    best.description =
        fmt::format("the image is shifted by ({}, {}) pixels, counting right and down", best.shift.x, best.shift.y);
    return best;
}

std::vector<Mistake> usual_mistakes(const ImagePair& pair, double hopeless) {
    const float gain = typical_gain(pair);
    return {{.description = fmt::format("a uniform gain of {:.5g}", gain),
             .curve = [gain](float value) { return gain * value; }},
            {.description = "the image is flipped vertically", .flips_rows = true},
            {.description = "the image is flipped horizontally", .flips_columns = true},
            {.description = "the image is flipped both ways", .flips_columns = true, .flips_rows = true},
            {.description = "the red and blue channels are swapped", .channels = {2, 1, 0}},
            {.description = "the red and green channels are swapped", .channels = {1, 0, 2}},
            {.description = "the green and blue channels are swapped", .channels = {0, 2, 1}},
            {.description = "the channels are swapped to the order GBR", .channels = {1, 2, 0}},
            {.description = "the channels are swapped to the order BRG", .channels = {2, 0, 1}},
            {.description = "the image is sRGB-encoded where the golden is linear", .curve = linear_to_srgb},
            {.description = "the image is linear where the golden is sRGB-encoded", .curve = srgb_to_linear},
            best_shift(pair, hopeless)};
}

/// The variance of `curve(value)`, from the curve's rise over one standard deviation.
float variance_after(const Mistake& mistake, float value, float variance) {
    const float rise = mistake.curve(value + std::sqrt(std::max(variance, 0.0F))) - mistake.curve(value);
    return rise * rise;
}

Layer commit(const Mistake& mistake, const Image& original, const Layer& layer,
             const std::vector<std::size_t>& sources) {
    const std::size_t depth = layer.channels.size();
    const bool follows_color = layer.name == "variance" && depth == 3;
    Layer result{layer.name, layer.channels, {}};
    for (const std::size_t source : sources) {
        for (std::size_t c = 0; c < depth; ++c) {
            const std::size_t from = depth * source + (follows_color ? mistake.channels[c] : c);
            result.values.push_back(follows_color ? variance_after(mistake, original.rgb[from], layer.values[from])
                                                  : layer.values[from]);
        }
    }
    return result;
}

/// `region` of what `mistake` makes of `original`. Every layer moves along, for the variances are among them.
Image commit(const Mistake& mistake, const Image& original, const PixelRegion& region) {
    Image result;
    result.width = region.width;
    result.height = region.height;
    result.attributes = original.attributes;
    std::vector<std::size_t> sources;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) sources.push_back(mistake.source(original, x, y));
    }
    for (const std::size_t source : sources) {
        for (const std::size_t c : mistake.channels) result.rgb.push_back(mistake.curve(original.rgb[3 * source + c]));
        result.alpha.push_back(original.opacity(source));
    }
    for (const Layer& layer : original.layers) result.layers.push_back(commit(mistake, original, layer, sources));
    return result;
}

/// Whether only noise is left once the mistake is made on the golden too.
bool leaves_only_noise(const ImagePair& pair, const Mistake& mistake) {
    const PixelRegion region = mistake.reach(pair.image);
    Image image = commit({}, pair.image, region);
    Image mistaken = commit(mistake, pair.golden, region);
    std::vector<std::uint8_t> mask;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x)
            mask.push_back(
                pair.counts(pixel_at(pair.image, x, y)) && pair.counts(mistake.source(pair.golden, x, y)) ? 1 : 0);
    }
    blank_outside(mask, image);
    blank_outside(mask, mistaken);
    if (non_finite_pixels(mistaken).count > 0 || !compare_with_noise(image, mistaken).agree) return false;
    // A shift leaves a border out, and must not get the credit for a change that lies there.
    return mistake.shift == glm::ivec2(0) || !compare_with_noise(image, commit({}, pair.golden, region)).agree;
}

/// Where no one mistake explains nearly all: those that together explain most, as `diagnose` finds them.
std::string several_causes(const ImagePair& pair) {
    if (pair.image.from_integers != pair.golden.from_integers) return "";
    Fitter::Setting setting{.tries_curves = false};
    if (!pair.image.from_integers)
        setting = {{.curve = Curve::reinhard}, std::exp2(automatic_stops(pair.golden)), false};
    const Fitter fitter(pair.image, pair.mask, setting);
    const Renders golden{resized(pair.golden, fitter.size())};
    Fitter::Fit fit = fitter.fit(golden);
    auto needed = fitter.prune(golden, fit);
    if (fitter.unexplained(fit) > 0.35 || fit.misfit > 0.4 * fitter.judge(golden, setting.sound).misfit) return "";
    std::ranges::sort(needed, std::greater());
    std::string text;
    for (const auto& [worth, kind] : needed)
        text += (text.empty() ? "the image " : ", and ") + describe_fault(fit.faults, kind);
    return text;
}

}  // namespace

std::string find_likely_cause(const ImagePair& pair, CompareMode mode) {
    constexpr double negligible_share = 0.1;
    const Misfit whole = whole_misfit(pair);
    // Noise may explain any rest. Otherwise most mistakes are out after a few rows; the 2 allows for sampling.
    const double hopeless = mode == CompareMode::noise ? std::numeric_limits<double>::infinity()
                                                       : 2 * negligible_share * (whole.color + whole.alpha);
    const std::vector<Mistake> mistakes = usual_mistakes(pair, hopeless);
    std::vector<double> shares(mistakes.size());
    parallel_for(mistakes.size(), 1,
                 [&](std::size_t i, std::size_t /*end*/) { shares[i] = unexplained(pair, mistakes[i], 1, hopeless); });
    Mistake best;
    double least = 1;
    for (std::size_t i = 0; i < mistakes.size(); ++i) {
        if (shares[i] >= least) continue;
        least = shares[i];
        best = mistakes[i];
    }
    const bool fits =
        least < negligible_share || (least < 1 && mode == CompareMode::noise && leaves_only_noise(pair, best));
    if (fits) return best.description;
    return whole.color > whole.alpha ? several_causes(pair) : "";  // the fit judges colours alone
}

}  // namespace ibl
