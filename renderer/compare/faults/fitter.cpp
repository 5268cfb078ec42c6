#include "compare/faults/fitter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include <glm/common.hpp>

#include "core/parallel.hpp"

namespace ibl {
namespace {

constexpr double fitted_pixels = 8192;
/// What rounding to 8 bits and a few samples leave, even of the right picture.
constexpr double least_misfit = 0.001;

bool is_listed(std::span<const PictureFault> list, PictureFault kind) { return std::ranges::count(list, kind) > 0; }

double cost_of(PictureFault kind) { return kind == PictureFault::tonemap ? cost_of_subtle_cause : cost_of_gross_cause; }

double mean_gap(const Color& one, const Color& other) {
    const Color gap = glm::abs(one - other);
    return (gap.r + gap.g + gap.b) / 3;
}

/// Small errors count as they are, and no highlight or missing thing counts for more than so much.
double softened(double error) { return error / (1 + 3 * error); }

Color median_color(std::vector<Color> colors) {
    Color median(0);
    for (int c = 0; c < 3 && !colors.empty(); ++c) {
        const auto middle = colors.begin() + std::ssize(colors) / 2;
        std::ranges::nth_element(colors, middle, {}, [c](const Color& color) { return color[c]; });
        median[c] = (*middle)[c];
    }
    return median;
}

std::vector<float> weights_of_mask(std::span<const std::uint8_t> mask, const Image& image, const glm::ivec2& cells) {
    std::vector<float> weights(static_cast<std::size_t>(cells.x) * cells.y, 1);
    if (!mask.empty()) {
        Image matte{.width = image.width, .height = image.height, .rgb = image.rgb};
        matte.alpha.assign(mask.begin(), mask.end());
        // What is masked must have no say, so a cell that has any of it counts for next to nothing.
        std::ranges::transform(resized(matte, cells).alpha, weights.begin(),
                               [](float share) { return std::pow(share, 16.0F) + 1e-9F; });
    }
    const float total = std::reduce(weights.begin(), weights.end());
    for (float& weight : weights) weight /= total;
    return weights;
}

}  // namespace

Fitter::Fitter(const Image& screenshot, std::span<const std::uint8_t> mask, const Setting& setting)
    : setting_(setting) {
    const Image small = resized(screenshot, size_with({screenshot.width, screenshot.height}, fitted_pixels));
    const bool is_shown = screenshot.from_integers;
    target_ =
        arranged(halved(toned(small, is_shown ? 1 : setting.exposure, is_shown ? PictureFaults() : setting.sound)), {},
                 backdrop_);
    weights_ = weights_of_mask(mask, screenshot, target_.size);

    std::vector<Color> edge;
    for (int y = 0; y < target_.size.y; ++y) {
        for (int x = 0; x < target_.size.x; ++x) {
            if (x == 0 || y == 0 || x == target_.size.x - 1 || y == target_.size.y - 1)
                edge.emplace_back(target_.at(x, y));
        }
    }
    if (std::ranges::none_of(target_.pixels, [](const glm::vec4& pixel) { return pixel.a < 0.5F; }))
        backdrop_ = median_color(edge);
    const auto plain =
        std::ranges::count_if(edge, [&](const Color& color) { return mean_gap(color, backdrop_) < 0.004; });
    has_plain_backdrop_ = 3 * plain > 2 * std::ssize(edge);
}

double Fitter::error_at(std::size_t cell, const Prediction& prediction) const {
    const Color wanted = target_.pixels[cell];
    const Color& low = prediction.low[cell];
    const Color& high = prediction.high[cell];
    // A little for being like none of the renders, or any gain would do in a shadow.
    double nearest = 1;
    for (const Screen& screen : prediction.screens) nearest = std::min(nearest, mean_gap(wanted, screen.pixels[cell]));
    return softened(mean_gap(wanted, glm::clamp(wanted, low, high)) + 0.2 * nearest);
}

std::vector<Screen> Fitter::tone(const Renders& renders, const PictureFaults& faults) const {
    std::vector<Screen> screens;
    for (const Image& render : renders) screens.push_back(halved(toned(render, setting_.exposure, faults)));
    return screens;
}

Fitter::Fit Fitter::judge_toned(std::span<const Screen> screens, const PictureFaults& faults) const {
    Fit fit{faults, {{}, std::vector<Color>(weights_.size(), Color(1)), std::vector<Color>(weights_.size(), Color(0))}};
    for (const Screen& screen : screens) {
        const Screen& shown = fit.prediction.screens.emplace_back(arranged(screen, faults, backdrop_));
        for (std::size_t cell = 0; cell < weights_.size(); ++cell) {
            fit.prediction.low[cell] = glm::min(fit.prediction.low[cell], Color(shown.pixels[cell]));
            fit.prediction.high[cell] = glm::max(fit.prediction.high[cell], Color(shown.pixels[cell]));
        }
    }
    for (std::size_t cell = 0; cell < weights_.size(); ++cell)
        fit.misfit += weights_[cell] * error_at(cell, fit.prediction);
    fit.cost = fit.misfit + least_misfit;
    for (const PictureFault kind : picture_faults)
        fit.cost *= has_fault(faults, kind, setting_.sound) ? cost_of(kind) : 1;
    return fit;
}

Fitter::Fit Fitter::judge(const Renders& renders, const PictureFaults& faults) const {
    return judge_toned(tone(renders, faults), faults);
}

Fitter::Fit Fitter::with_best_gain(const Renders& renders, PictureFaults faults, bool is_free) const {
    const double harmless = std::log2(least_gain);
    const auto at = [&](double stops) {
        faults.gain = std::exp2(is_free ? stops : std::clamp(stops, -harmless, harmless));
        return judge(renders, faults);
    };
    Fit best = at(0);
    for (double step = is_free ? 2 : harmless; step > 0.01;) {
        const double stops = std::log2(best.faults.gain);
        Fit other = at(stops + step);
        if (other.misfit >= best.misfit) other = at(stops - step);
        const bool is_better = other.misfit < best.misfit && std::abs(stops) < 16;
        if (is_better) best = std::move(other);
        if (!is_better || step < 2) step /= 2;
    }
    if (!is_free) return best;
    Fit tame = at(std::clamp(std::log2(best.faults.gain), -harmless, harmless));
    return tame.cost < best.cost ? tame : best;
}

Fitter::Fit Fitter::with_best_tone(const Renders& renders, const PictureFaults& faults,
                                   std::span<const PictureFault> without) const {
    std::vector<PictureFaults> tones;
    const auto add = [&](Curve curve, Tonemap tonemap, Encoding encoding) {
        PictureFaults own = faults;
        std::tie(own.curve, own.tonemap, own.encoding) = std::tuple(curve, tonemap, encoding);
        const auto is_barred = [&](PictureFault kind) {
            return is_listed(without, kind) && has_fault(own, kind, setting_.sound);
        };
        if (!is_barred(PictureFault::encoding) && !is_barred(PictureFault::tonemap)) tones.push_back(own);
    };
    const PictureFaults& sound = setting_.sound;
    for (const Encoding encoding : {Encoding::once, Encoding::never, Encoding::twice}) {
        add(sound.curve, sound.tonemap, encoding);
        if (!setting_.tries_curves) continue;
        for (const Tonemap tonemap : {Tonemap::clip, Tonemap::neutral, Tonemap::aces, Tonemap::agx}) {
            if (tonemap != sound.tonemap) add(Curve::ours, tonemap, encoding);
        }
        add(Curve::reinhard, Tonemap::clip, encoding);
        add(Curve::bright_aces, Tonemap::clip, encoding);
    }
    std::vector<Fit> fits(tones.size());
    parallel_for(tones.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        // With any gain, it would only be ACES again.
        fits[i] = with_best_gain(renders, tones[i],
                                 !is_listed(without, PictureFault::gain) && tones[i].curve != Curve::bright_aces);
    });
    return std::move(*std::ranges::min_element(fits, {}, &Fit::cost));
}

Fitter::Fit Fitter::with_best_arrangement(const Renders& renders, const PictureFaults& faults,
                                          std::span<const PictureFault> without) const {
    const std::vector<Screen> screens = tone(renders, faults);
    Fit best = judge_toned(screens, faults);
    PictureFaults other = faults;
    other.channels = {0, 1, 2};
    do {
        for (int flips = 0; flips < 4; ++flips) {
            other.flips_rows = (flips & 1) != 0;
            other.flips_columns = (flips & 2) != 0;
            if (std::ranges::any_of(without, [&](PictureFault kind) { return has_fault(other, kind, setting_.sound); }))
                continue;
            if (Fit fit = judge_toned(screens, other); fit.cost < best.cost) best = std::move(fit);
        }
    } while (std::ranges::next_permutation(other.channels).found);
    return best;
}

Fitter::Fit Fitter::fit(const Renders& renders, std::span<const PictureFault> without) const {
    // The flips can be told before the tone is known, and the channels once it is known roughly.
    PictureFaults faults = setting_.sound;
    std::vector<float> greys;
    std::ranges::transform(arranged(tone(renders, faults).front(), {}, backdrop_).pixels, std::back_inserter(greys),
                           grey_of);
    likeness(greys, &faults);
    faults.flips_rows &= !is_listed(without, PictureFault::flip_vertical);
    faults.flips_columns &= !is_listed(without, PictureFault::flip_horizontal);
    faults = with_best_gain(renders, faults, !is_listed(without, PictureFault::gain)).faults;
    faults = with_best_arrangement(renders, faults, without).faults;
    const Fit toned_fit = with_best_tone(renders, faults, without);
    const Fit rearranged = with_best_arrangement(renders, toned_fit.faults, without);
    return rearranged.cost < toned_fit.cost ? with_best_tone(renders, rearranged.faults, without) : toned_fit;
}

std::vector<std::pair<double, PictureFault>> Fitter::prune(const Renders& renders, Fit& best) const {
    std::vector<PictureFault> barred;
    std::vector<std::pair<double, PictureFault>> needed;
    for (std::size_t i = 0; i < picture_faults.size();) {
        const PictureFault kind = picture_faults[i++];
        if (!has_fault(best.faults, kind, setting_.sound)) continue;
        barred.push_back(kind);
        Fit simpler = fit(renders, barred);
        // A worse fit with another fault in this one's place is no simpler.
        const bool is_swapped =
            simpler.cost > best.cost && std::ranges::any_of(picture_faults, [&](PictureFault other) {
                return has_fault(simpler.faults, other, setting_.sound) &&
                       !has_fault(best.faults, other, setting_.sound);
            });
        if (is_swapped || is_borne_out(best, simpler, cost_of(kind))) {
            barred.pop_back();
            needed.emplace_back(simpler.misfit - best.misfit, kind);
            continue;
        }
        best = std::move(simpler);
        needed.clear();
        i = 0;
    }
    return needed;
}

bool Fitter::is_borne_out(const Fit& with, const Fit& without, double cost) const {
    double gained = 0;
    double could_gain = 0;
    for (std::size_t cell = 0; cell < weights_.size(); ++cell) {
        const double change = softened((mean_gap(with.prediction.low[cell], without.prediction.low[cell]) +
                                        mean_gap(with.prediction.high[cell], without.prediction.high[cell])) /
                                       2);
        gained += weights_[cell] * change * (error_at(cell, without.prediction) - error_at(cell, with.prediction));
        could_gain += weights_[cell] * change * change;
    }
    return without.misfit + least_misfit > cost * (with.misfit + least_misfit) && gained > 0.3 * could_gain;
}

double Fitter::unexplained(const Fit& fit, std::span<const float> region) const {
    std::vector<float> weights = weights_;
    for (std::size_t cell = 0; cell < region.size(); ++cell) weights[cell] *= region[cell];
    const double total = std::reduce(weights.begin(), weights.end(), 1e-30);
    Color mean(0);
    for (std::size_t cell = 0; cell < weights.size(); ++cell)
        mean += static_cast<float>(weights[cell] / total) * Color(target_.pixels[cell]);
    double left = 0;
    double spread = 0;
    for (std::size_t cell = 0; cell < weights.size(); ++cell) {
        left += weights[cell] / total * error_at(cell, fit.prediction);
        spread += weights[cell] / total * softened(mean_gap(target_.pixels[cell], mean));
    }
    return left / (spread + 10 * least_misfit);
}

double Fitter::likeness(std::span<const float> cells, PictureFaults* flips) const {
    const glm::ivec2 size = target_.size;
    double best = -2;
    for (int way = 0; way < 4; ++way) {
        glm::vec2 mean(0);
        glm::vec3 products(0);
        for (int y = 0, cell = 0; y < size.y; ++y) {
            const float* row = &cells[static_cast<std::size_t>((way & 1) != 0 ? size.y - 1 - y : y) * size.x];
            for (int x = 0; x < size.x; ++x, ++cell) {
                const glm::vec2 pair(grey_of(target_.pixels[cell]), row[(way & 2) != 0 ? size.x - 1 - x : x]);
                mean += weights_[cell] * pair;
                products += weights_[cell] * glm::vec3(pair * pair, pair.x * pair.y);
            }
        }
        products -= glm::vec3(mean * mean, mean.x * mean.y);
        const double correlation = products.z / std::sqrt(std::max(products.x * products.y, 1e-10F));
        if (correlation <= best + 0.005) continue;
        best = correlation;
        if (flips != nullptr)
            std::tie(flips->flips_rows, flips->flips_columns) = std::pair((way & 1) != 0, (way & 2) != 0);
    }
    return best;
}

}  // namespace ibl
