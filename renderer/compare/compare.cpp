#include "compare/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compare/flip/flip_comparison.hpp"
#include "compare/layers/layer_comparison.hpp"
#include "compare/likely_cause.hpp"
#include "compare/noise/noise_comparison.hpp"
#include "compare/prepared_pair.hpp"
#include "compare/threshold_comparison.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "image/provenance.hpp"

namespace ibl {
namespace {

std::string place(const ImagePair& pair, const PixelRegion& pixels) {
    const PixelRegion region = pair.in_whole_picture(pixels);
    if (region.width == 1 && region.height == 1) return fmt::format("at pixel ({}, {})", region.x, region.y);
    return fmt::format("in the {} x {} pixels from ({}, {})", region.width, region.height, region.x, region.y);
}

std::string percent(double share) { return fmt::format("{:.{}f} %", 100 * share, std::abs(share) < 0.001 ? 4 : 2); }

/// Of the luminance in `region`, relative to the golden's; nothing where that is black.
std::optional<double> change_in(const ImagePair& pair, const PixelRegion& region) {
    double found = 0;
    double wanted = 0;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            found += luminance(pair.image.color(pixel_at(pair.image, x, y)));
            wanted += luminance(pair.golden.color(pixel_at(pair.golden, x, y)));
        }
    }
    return wanted > 0 ? std::optional(found / wanted - 1) : std::nullopt;
}

/// Reports what is a difference in every mode, and returns whether there is any.
bool report_faults(const ImagePair& pair, std::string faults, Comparison& result) {
    const auto add = [&](const std::string& fault) { faults += (faults.empty() ? "" : "; ") + fault; };
    for (const auto& [name, image] : {std::pair("image", &pair.image), std::pair("golden", &pair.golden)}) {
        const PixelTally bad = non_finite_pixels(*image);
        if (bad.count == 0) continue;
        add(fmt::format("the {} has {} non-finite (NaN or infinite) {} {}", name, bad.count,
                        bad.count == 1 ? "pixel" : "pixels", place(pair, bad.box)));
        if (!result.region) result.region = bad.box;
    }
    if (!faults.empty()) result.message = fmt::format("The images differ: {}.", faults);
    return !faults.empty();
}

void judge_by_noise(const ImagePair& pair, Comparison& result) {
    const NoiseVerdict verdict = compare_with_noise(pair.image, pair.golden);
    result.agree = verdict.agree;
    if (verdict.agree) {
        result.smallest_change = verdict.smallest_change;
        result.smallest_gain = verdict.smallest_gain;
        result.excused = verdict.excused.value_or(0);
        result.message = "The images agree within their noise.";
        if (verdict.smallest_change && std::isfinite(*verdict.smallest_change)) {
            result.message += fmt::format(" A change of {} in the brightness of the whole would have been seen.",
                                          percent(*verdict.smallest_change));
        }
        if (verdict.smallest_gain < verdict.smallest_change)
            result.message += " A smaller one may hide in the brightest pixels, which are noisy.";
        if (const double excused = verdict.excused.value_or(0); excused >= 0.001)
            result.message +=
                fmt::format(" A difference of {} of the light was put down to fireflies.", percent(excused));
        return;
    }
    result.region = verdict.region;
    result.change = verdict.change;
    result.message = "The images differ by more than their noise";
    if (verdict.region) result.message += ", most clearly " + place(pair, *verdict.region);
    if (verdict.change && std::isfinite(*verdict.change)) {
        result.message += fmt::format(", where the image is {} {} the golden", percent(std::abs(*verdict.change)),
                                      *verdict.change < 0 ? "below" : "above");
    }
    result.message += ".";
}

void judge_by_thresholds(const ImagePair& pair, const ThresholdVerdict& verdict, Comparison& result) {
    result.agree = verdict.agree;
    if (verdict.max_error == 0) {
        result.message = "The images agree exactly.";
        return;
    }
    const std::size_t failures = verdict.failures.count;
    const double share = static_cast<double>(failures) / static_cast<double>(pair.counted_pixels());
    const std::string failed = failures == 0 ? "no pixel is over the threshold"
                                             : fmt::format("{} {} over the threshold ({}), {}", failures,
                                                           failures == 1 ? "pixel is" : "pixels are", percent(share),
                                                           place(pair, verdict.failures.box));
    result.message = fmt::format(
        "The images {}: {}. The largest error is {:.4g}, {}{}.", verdict.agree ? "agree" : "differ", failed,
        verdict.max_error, place(pair, verdict.worst), verdict.hard_failure ? ", which is over the hard limit" : "");
    if (verdict.agree) return;
    result.region = verdict.failures.box;
    result.change = change_in(pair, verdict.failures.box);
}

void judge_by_flip(const ImagePair& pair, const CompareOptions& options, Comparison& result) {
    const FlipVerdict verdict = compare_with_flip(pair, options);
    const FlipError& error = verdict.error;
    result.agree = verdict.agree;
    result.flip = error;
    const std::string of_alpha = error.alpha_mean > 0 ? fmt::format(" (of alpha, {:.4g})", error.alpha_mean) : "";
    result.message = fmt::format("The images {}: the mean {} error is {:.4g}{}, and {} is allowed.",
                                 verdict.agree ? "agree" : "differ", error.is_hdr ? "HDR-FLIP" : "FLIP", error.mean,
                                 of_alpha, options.flip_mean);
    if (!verdict.region) return;
    result.region = verdict.region;
    result.change = change_in(pair, *verdict.region);
    result.message += fmt::format(" They differ most {}.", place(pair, *verdict.region));
}

/// A sentence to follow the verdict, or nothing if neither is denoised.
std::string denoising_note(const ImagePair& pair) {
    if (is_denoised(pair.image) && is_denoised(pair.golden)) return " Both are denoised.";
    if (!is_denoised(pair.image) && !is_denoised(pair.golden)) return "";
    return fmt::format(" The {} is denoised, so its own error counts as a difference.",
                       is_denoised(pair.image) ? "image" : "golden");
}

/// A sentence to follow a failure, or nothing unless both are path-traced and only one has photons.
std::string estimator_note(const ImagePair& pair) {
    const auto image = read_provenance(pair.image);
    const auto golden = read_provenance(pair.golden);
    if (!image || !golden || image->integrator != golden->integrator || image->has_photons == golden->has_photons) {
        return "";
    }
    const auto name = [](const Provenance& made) { return made.has_photons ? "auto" : "paths"; };
    return fmt::format(
        " They were made by different estimators, the image by `{0}` and the golden by `{1}`. To compare like with "
        "like, render the image with --set render.caustics={1}.",
        name(*image), name(*golden));
}

/// Lists them as layers that fail, and returns the sentences that say so.
std::string report_missing(const std::vector<MissingLayer>& missing, Comparison& result) {
    if (missing.empty()) return "";
    std::vector<std::string> names;
    std::vector<std::string> descriptions;
    for (const auto& [name, channels] : missing) {
        const auto compared = std::ranges::find(result.layers, valid_utf8(name), &LayerComparison::name);
        if (compared != result.layers.end()) {
            compared->agree = false;
        } else {
            result.layers.push_back({valid_utf8(name), false, 0, {}});
        }
        names.push_back(printable(name));
        descriptions.push_back(channels.empty() ? names.back()
                                                : printable(fmt::format("{} ({})", name, fmt::join(channels, ", "))));
    }
    return fmt::format(" The image lacks the golden's {} {}. If that is meant, pass --ignore-layers {}.",
                       missing.size() == 1 ? "layer" : "layers", fmt::join(descriptions, ", "), fmt::join(names, ","));
}

/// Follows the verdict on colour, or overturns it.
void judge_layers(const ImagePair& pair, const CompareOptions& options, Comparison& result) {
    std::string changes;
    std::string unchanged;
    std::optional<PixelRegion> region;
    const std::vector<MissingLayer> missing = find_missing_layers(pair, options);
    for (const auto& [name, agree, changed] : compare_layers(pair, options).layers) {
        result.layers.push_back({valid_utf8(name), agree, changed.count, {}});
        if (changed.count > 0) result.layers.back().region = pair.in_whole_picture(changed.box);
        if (agree) {
            if (std::ranges::count(missing, name, &MissingLayer::name) == 0)
                unchanged += (unchanged.empty() ? "" : ", ") + printable(name);
            continue;
        }
        changes += fmt::format(" The layer {} differs in {} {}, {}.", printable(name), changed.count,
                               changed.count == 1 ? "pixel" : "pixels", place(pair, changed.box));
        if (!region) region = changed.box;
    }
    changes += report_missing(missing, result);
    if (result.agree && !changes.empty()) {
        result.agree = false;
        result.message = "The images differ, though not in colour.";
        result.region = region;
        result.change.reset();
        result.smallest_change.reset();
        result.smallest_gain.reset();
        result.excused.reset();
    }
    result.message += changes;
    if (!unchanged.empty()) result.message += fmt::format(" Layers that agree: {}.", unchanged);
}

Comparison judge_pair(const PreparedPair& prepared, const CompareOptions& options) {
    const ImagePair pair = prepared.pair();
    Comparison result;
    result.mode = pair.mode_for(options);
    const ThresholdVerdict errors = compare_with_thresholds(pair, options);
    result.rmse = errors.rmse;
    result.max_error = errors.max_error;
    if (prepared.mismatch().empty()) result.compared_pixels = pair.counted_pixels();
    if (report_faults(pair, prepared.mismatch(), result)) return result;

    if (result.mode == CompareMode::noise) {
        judge_by_noise(pair, result);
    } else if (result.mode == CompareMode::flip) {
        judge_by_flip(pair, options, result);
    } else {
        judge_by_thresholds(pair, errors, result);
    }
    if (!result.agree) result.likely_cause = find_likely_cause(pair, result.mode);
    if (!result.likely_cause.empty()) result.message += fmt::format(" Likely cause: {}.", result.likely_cause);
    if (!result.agree) result.message += estimator_note(pair);
    judge_layers(pair, options, result);
    result.message += denoising_note(pair) + prepared.note(result.agree);
    return result;
}

}  // namespace

Comparison compare_images(const Image& image, const Image& golden, const CompareOptions& options) {
    const PreparedPair prepared(image, golden, options);
    Comparison result = judge_pair(prepared, options);
    if (result.region) result.region = prepared.pair().in_whole_picture(*result.region);
    return result;
}

}  // namespace ibl
