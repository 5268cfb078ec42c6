// Normals and albedo are means of a few samples. They have no layer of variance, and are noisy on edges, in fine
// textures and out of focus. But their noise has no drift, so it cancels in a window where a change adds up.

#include "compare/layers/layer_pair.hpp"

namespace ibl {
namespace {

constexpr unsigned most_layer_rays = 64;
constexpr double stored_rounding = 1e-3;    // two half floats
constexpr double blending_rounding = 0.01;  // of the contrast
constexpr double drift_alarm = 6.5;  // by chance in under 2 exp(−6.5² / 2) ≈ 10⁻⁹ of the windows (Hoeffding)
constexpr double contrast_alarm = 3.6;  // noise shows as contrast: this is about eight deviations
constexpr double unbounded_alarm = 3;   // so up to nine fireflies in a window excuse themselves
constexpr double stray_rays = 16;       // that may find, in one image, a speck that the other misses
constexpr double stray_rays_of_one_seed = 2;
constexpr int smallest_drift_window = 8;  // fewer pixels cannot reach `drift_alarm`

/// What the way in which the two were made lets them differ by.
struct MeanAllowances {
    double contrast_share = blending_rounding;
    double narrow = 0;  ///< on the sum over a window of a few pixels
    double wide = 0;
    bool is_bounded = false;
};

MeanAllowances allowances_for(const Origins& origins, double span, bool is_bounded) {
    const auto is_raycast = [](const std::optional<Provenance>& made) { return made && made->integrator == "raycast"; };
    const auto rays = [&](const std::optional<Provenance>& made) {
        return made && !is_raycast(made) ? std::clamp(made->scene_samples, 1U, most_layer_rays) : most_layer_rays;
    };
    const auto& [image, golden] = origins;
    const bool sample_alike = image.has_value() == golden.has_value() && is_raycast(image) == is_raycast(golden);
    const bool symmetric = sample_alike && rays(image) == rays(golden);
    const bool same_rays = symmetric && image && golden && image->seed == golden->seed &&
                           image->version == golden->version && !origins.other_devices();
    const double one_ray = span / std::min(rays(image), rays(golden));
    // Another filter, or a lone ray on another device, shows an edge in its own way all along it.
    const bool edges_are_free = !sample_alike || (is_raycast(image) && origins.other_devices());
    return {.contrast_share = edges_are_free ? 1 : blending_rounding,
            .narrow = (same_rays ? stray_rays_of_one_seed : stray_rays) * one_ray,
            // With fewer rays, an image lacks a faint edge for many pixels on end.
            .wide = symmetric && is_bounded ? 0 : stray_rays * one_ray,
            .is_bounded = is_bounded};
}

/// Sums over some pixels.
struct Drift {
    double difference = 0;
    double beyond_rounding = 0;
    double squares = 0;
    double contrasts = 0;  ///< squared

    void operator+=(const Drift& other) {
        difference += other.difference;
        beyond_rounding += other.beyond_rounding;
        squares += other.squares;
        contrasts += other.contrasts;
    }

    /// It must show in both sums: the first takes rounding for a change, and lopsided noise biases the second.
    bool is_change(const MeanAllowances& allowed, int window) const {
        if (difference * beyond_rounding <= 0) return false;
        const double sum = std::min(std::abs(difference), std::abs(beyond_rounding));
        if (sum > drift_alarm * std::sqrt(squares) + allowed.wide) return true;
        const double fireflies = allowed.is_bounded ? 0 : unbounded_alarm * std::sqrt(squares);
        return window <= smallest_drift_window &&
               sum > contrast_alarm * std::sqrt(contrasts) + allowed.narrow + fireflies;
    }
};

Drift drift_at(const ChannelPair& means, int x, int y, double contrast_share) {
    if (!means.counts(x, y)) return {};
    const auto contrast_of = [&](const std::vector<float>& values) {
        const auto [low, high] = means.bounds_around(values, x, y);
        return double{high} - low;
    };
    // The lesser, so that a change does not excuse itself.
    const double contrast = std::min(contrast_of(means.image), contrast_of(means.golden));
    const double found = means.image[means.index(x, y)];
    const double wanted = means.golden[means.index(x, y)];
    const double rounding =
        stored_rounding * std::max({std::abs(found), std::abs(wanted), 0.1}) + contrast_share * contrast;
    const double difference = found - wanted;
    return {difference, difference - std::clamp(difference, -rounding, rounding), difference * difference,
            contrast * contrast};
}

/// Sums over square blocks of pixels.
struct DriftGrid {
    int block = 1;
    int columns = 0;
    int rows = 0;
    std::vector<Drift> sums;

    Drift window(int column, int row, int span) const {
        Drift sum;
        for (int y = row; y < std::min(row + span, rows); ++y) {
            for (int x = column; x < std::min(column + span, columns); ++x)
                sum += sums[static_cast<std::size_t>(y) * columns + x];
        }
        return sum;
    }

    DriftGrid doubled() const {
        DriftGrid larger{2 * block, (columns + 1) / 2, (rows + 1) / 2, {}};
        for (int row = 0; row < rows; row += 2) {
            for (int column = 0; column < columns; column += 2) larger.sums.push_back(window(column, row, 2));
        }
        return larger;
    }
};

/// Tries a window of `span` blocks at every block. In one that has changed, it marks the pixels that went its way.
bool mark_drifting_windows(const DriftGrid& pixels, const DriftGrid& grid, int span, const MeanAllowances& allowed,
                           ChangeMarks& marks) {
    const int size = span * grid.block;
    bool any = false;
    for (int row = 0; row < grid.rows; ++row) {
        for (int column = 0; column < grid.columns; ++column) {
            const Drift sum = grid.window(column, row, span);
            if (!sum.is_change(allowed, size)) continue;
            any = true;
            for (int y = row * grid.block; y < std::min(row * grid.block + size, pixels.rows); ++y) {
                for (int x = column * grid.block; x < std::min(column * grid.block + size, pixels.columns); ++x) {
                    const std::size_t pixel = static_cast<std::size_t>(y) * pixels.columns + x;
                    if (pixels.sums[pixel].beyond_rounding * sum.difference > 0) marks[pixel] = 1;
                }
            }
        }
    }
    return any;
}

}  // namespace

void mark_changed_means(const ChannelPair& means, std::optional<double> span, const Origins& origins,
                        ChangeMarks& marks) {
    // A file need not keep to the usual span: an emitter's albedo may be anything.
    const auto [lowest, highest] = std::ranges::minmax(means.golden);
    const MeanAllowances allowed =
        allowances_for(origins, std::max(span.value_or(0), double{highest} - lowest), span.has_value());
    DriftGrid pixels{1, means.width(), means.height(), {}};
    pixels.sums.reserve(marks.size());
    for (int y = 0; y < means.height(); ++y) {
        for (int x = 0; x < means.width(); ++x) pixels.sums.push_back(drift_at(means, x, y, allowed.contrast_share));
    }
    bool found = mark_drifting_windows(pixels, pixels, 1, allowed, marks);
    found |= mark_drifting_windows(pixels, pixels, 2, allowed, marks);
    // Larger windows would only add noise to the marks of a change that has been found.
    for (DriftGrid grid = pixels.doubled(); !found || grid.block <= smallest_drift_window; grid = grid.doubled()) {
        found |= mark_drifting_windows(pixels, grid, 2, allowed, marks);
        if (grid.sums.size() == 1) break;
    }
}

}  // namespace ibl
