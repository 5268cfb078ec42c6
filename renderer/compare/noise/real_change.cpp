// The difference is averaged over ever wider reaches, as in an edge-avoiding à-trous filter (Dammertz et al., 2010),
// and each pixel keeps the first average that stands clear of its own noise.

#include "compare/noise/real_change.hpp"

#include <functional>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "compare/noise/noise_model.hpp"
#include "core/parallel.hpp"

namespace ibl {
namespace {

constexpr float least_variance = 1e-6F;  // of a relative change: that of rounding to half floats
constexpr float darkest_level = 1e-6F;
constexpr float widest_gain = 100;  // of a pixel that was black

/// In deviations: where a change begins to show, and where it shows in full.
struct Clearance {
    float from = 0;
    float to = 0;
};
constexpr Clearance while_widening{5, 8};  // until then, a wider average is the better estimate
constexpr Clearance at_the_widest{3.3F, 4.5F};

/// A weighted mean over the pixels around one.
struct LocalChange {
    glm::vec4 change{0};   ///< over the brighter of the two values, so that no firefly counts for more than 1
    glm::vec4 scatter{0};  ///< the variance of `change` if all of it were noise
    float variance = 0;    ///< the same by the noise model, which a change does not inflate
    float caution = 0;     ///< and by its cautious figure, which holds even for a few pixels
    float bias = 0;        ///< how far unequal noise may have moved `change`
    float presence = 1;    ///< 0 under the mask
    float brightness = 0;  ///< a logarithm; it tells one object from the next
};

float largest_magnitude(const glm::vec4& values) {
    return std::ranges::max({values.r, values.g, values.b, values.a}, {}, [](float value) { return std::abs(value); });
}

/// From a share of the brighter value to a share of the golden's.
float share_of_golden(float change) { return change > 0 ? change / std::max(1 - change, 1 / widest_gain) : change; }

/// How much `other` tells about `own`: nothing across an edge in the picture or in the change.
float kinship(const LocalChange& own, const LocalChange& other) {
    const float noise = own.variance + other.variance;
    const glm::vec4 gap = own.change - other.change;
    const float lesser = std::min(glm::dot(own.change, own.change), glm::dot(other.change, other.change));
    const float contrast = own.brightness - other.brightness;
    const float distance = glm::dot(gap, gap) / (36 * noise + lesser / 10) + contrast * contrast / (8 * noise + 0.05F);
    return (&own == &other ? 1 : other.presence) * std::exp(-distance) *
           std::sqrt(std::min(1.0F, 2 * own.variance / other.variance));
}

struct ChangeField {
    int width = 0;
    int height = 0;
    std::vector<LocalChange> pixels;

    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width + x; }

    /// Calls `work(x, y)` for every pixel, on all cores.
    template <class Work>
    void for_each(Work work) const {
        parallel_for(height, 16, [&](std::size_t begin, std::size_t end) {
            for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
                for (int x = 0; x < width; ++x) work(x, y);
            }
        });
    }

    /// Calls `visit(index, weight)` for the 3 × 3 pixels around (x, y) that lie `step` apart.
    template <class Visit>
    void around(int x, int y, int step, Visit visit) const {
        for (int row = y - step; row <= y + step; row += step) {
            for (int column = x - step; column <= x + step; column += step) {
                if (row < 0 || row >= height || column < 0 || column >= width) continue;
                const float tent = (row == y ? 1 : 0.5F) * (column == x ? 1 : 0.5F);
                visit(index(column, row), tent * kinship(pixels[index(x, y)], pixels[index(column, row)]));
            }
        }
    }

    LocalChange widened(int x, int y, int step) const {
        LocalChange sum;
        float total = 0;
        around(x, y, step, [&](std::size_t pixel, float weight) {
            const LocalChange& other = pixels[pixel];
            sum.change += weight * other.change;
            sum.scatter += weight * weight * other.scatter;
            sum.variance += weight * weight * other.variance;
            sum.caution += weight * weight * other.caution;
            sum.bias += weight * other.bias;
            sum.brightness += weight * other.brightness;
            total += weight;
        });
        // After the first step neighbours share pixels, which makes the variance up to 16/9 of that of strangers.
        const float overlap = step == 1 ? 1 : 2 - 1 / total;
        const float shrinkage = overlap / (total * total);
        return {sum.change / total, sum.scatter * shrinkage,      sum.variance * shrinkage, sum.caution * shrinkage,
                sum.bias / total,   pixels[index(x, y)].presence, sum.brightness / total};
    }
};

float light_of(const ImagePair& pair, std::size_t pixel) {
    return std::max({luminance(pair.image.color(pixel)), luminance(pair.golden.color(pixel)), darkest_level});
}

/// Also sets `plain`, for the pixels whose change needs no averaging.
ChangeField single_pixels(const ImagePair& pair, std::vector<float>& plain) {
    ChangeField field{pair.image.width, pair.image.height, std::vector<LocalChange>(pair.image.pixel_count())};
    int component = 0;
    for (const Channel channel : {Channel::red, Channel::green, Channel::blue, Channel::alpha}) {
        const bool is_alpha = channel == Channel::alpha;
        if (is_alpha && pair.image.alpha.empty() && pair.golden.alpha.empty()) break;
        const NoiseModel model = model_noise(pair.image, pair.golden, channel);
        field.for_each([&](int x, int y) {
            const std::size_t index = field.index(x, y);
            const PixelPair& pixel = model.pixels[index];
            LocalChange& local = field.pixels[index];
            // A channel that adds little to its pixel cannot change it by much.
            const double least = is_alpha ? 1 : light_of(pair, index) / 4;
            const double level = std::max({std::abs(pixel.image), std::abs(pixel.golden), least});
            const double difference = pixel.image - pixel.golden;
            const auto change = static_cast<float>(difference / level);
            const auto variance =
                static_cast<float>(std::min((pixel.variance + pixel.nearby_variance) / (2 * level * level), 1.0));
            local.change[component] = change;
            local.scatter[component] = static_cast<float>(pixel.correlation) * change * change + least_variance;
            local.variance += variance / 3 + least_variance;
            const double doubt = (2 * std::sqrt(pixel.worst_variance * pixel.correlation) + pixel.rounding) / level;
            local.caution = std::max(local.caution, static_cast<float>(std::min(doubt * doubt, 1e6)) + least_variance);
            if (!model.symmetric) local.bias = std::max(local.bias, variance);
            local.presence = pair.counts(index) ? 1 : 0;
            local.brightness = std::log(light_of(pair, index));
            const bool is_plain =
                std::abs(difference) > narrow_alarm * std::sqrt(pixel.worst_variance) + pixel.rounding;
            if (is_plain && std::abs(change) > std::abs(plain[index])) plain[index] = change;
        });
        ++component;
    }
    return field;
}

/// A pixel's change as far as it is known.
struct Estimate {
    float change = 0;
    float open = 1;  ///< the share that is left to wider averages

    void take_from(const LocalChange& local, const Clearance& clearance) {
        glm::vec4 clear(0);
        float share = 0;
        for (int c = 0; c < 4; ++c) {
            const float deviations =
                (std::abs(local.change[c]) - local.bias) / std::sqrt(std::min(local.scatter[c], local.caution));
            const float sureness = glm::smoothstep(clearance.from, clearance.to, deviations);
            clear[c] = sureness * local.change[c];
            share = std::max(share, sureness);
        }
        change += open * largest_magnitude(clear);
        open *= 1 - share;
    }
};

std::vector<float> averaged_change(ChangeField field) {
    const int widest_step = std::max({field.width, field.height, 320}) / 20;
    std::vector<Estimate> estimates(field.pixels.size());
    std::vector<LocalChange> wider(field.pixels.size());
    for (int step = 1; step <= widest_step; step *= 2) {
        field.for_each([&](int x, int y) {
            const std::size_t pixel = field.index(x, y);
            wider[pixel] = field.widened(x, y, step);
            estimates[pixel].take_from(wider[pixel], 2 * step > widest_step ? at_the_widest : while_widening);
        });
        field.pixels.swap(wider);
    }
    // Wide steps leave a lattice at the rim of what they find.
    std::vector<float> changes(estimates.size());
    field.for_each([&](int x, int y) {
        float sum = 0;
        float total = 0;
        field.around(x, y, 1, [&](std::size_t pixel, float weight) {
            sum += weight * estimates[pixel].change;
            total += weight;
        });
        changes[field.index(x, y)] = sum / total;
    });
    return changes;
}

/// The test also finds what no average shows: light in a few bright pixels, and a faint change over a wide region.
void account_for(const ImagePair& pair, const PixelRegion& region, double reported, std::vector<float>& changes) {
    struct Carrier {
        double light = 0;  ///< gained, or lost if the reported change is a loss
        std::size_t pixel = 0;
    };
    const double sign = reported < 0 ? -1 : 1;
    std::vector<Carrier> carriers;
    double golden = 0;
    double net = 0;
    double shown = 0;
    for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
            const std::size_t pixel = pixel_at(pair.image, x, y);
            const double wanted = luminance(pair.golden.color(pixel));
            carriers.push_back({sign * (luminance(pair.image.color(pixel)) - wanted), pixel});
            golden += std::abs(wanted);
            net += carriers.back().light;
            shown += sign * changes[pixel] * std::abs(wanted);
        }
    }
    // Below this, the region's change is too slight to be told from any two fireflies.
    constexpr double least_carried = 0.02;
    const bool is_of_light = net > std::max(std::abs(reported) / 2, least_carried) * golden;
    if (is_of_light && shown < net / 2) {
        std::ranges::sort(carriers, std::greater{}, &Carrier::light);
        const std::span few = std::span(carriers).first(carriers.size() / 20 + 1);
        double missing = net - shown;
        for (auto carrier = few.begin(); carrier != few.end() && missing > net / 10; ++carrier) {
            changes[carrier->pixel] =
                share_of_golden(static_cast<float>(sign * carrier->light / light_of(pair, carrier->pixel)));
            missing -= carrier->light;
        }
    }
    const auto shows = [&](const Carrier& one) { return std::abs(changes[one.pixel]) > std::abs(reported) / 4; };
    if (std::ranges::any_of(carriers, shows)) return;
    for (const Carrier& one : carriers) changes[one.pixel] = static_cast<float>(reported);
}

}  // namespace

std::vector<float> estimate_real_change(const ImagePair& pair, const PixelRegion& region,
                                        std::optional<double> reported) {
    std::vector<float> plain(pair.image.pixel_count());
    std::vector<float> changes = averaged_change(single_pixels(pair, plain));
    for (std::size_t pixel = 0; pixel < changes.size(); ++pixel) {
        changes[pixel] = share_of_golden(plain[pixel] != 0 ? plain[pixel] : changes[pixel]);
    }
    account_for(pair, region, std::min<double>(reported.value_or(1), widest_gain), changes);
    for (std::size_t pixel = 0; pixel < pair.mask.size(); ++pixel) {
        if (!pair.counts(pixel)) changes[pixel] = 0;
    }
    return changes;
}

}  // namespace ibl
