#include "render/glint_survey.hpp"

#include <algorithm>
#include <array>

namespace ibl {
namespace {

/// Ever fewer places get ever more paths. The last round cuts its pixels into cells.
struct SurveyRound {
    unsigned path_bits;
    double kept;  ///< at most, for each pixel: glints are lines and points, so a picture has no more than its share
};
using SurveyPlan = std::array<SurveyRound, 4>;

constexpr SurveyPlan quick_survey{{{0, 1.0 / 2}, {2, 1.0 / 96}, {5, 1.0 / 384}, {4, 1.0 / 128}}};
constexpr SurveyPlan thorough_survey{{{0, 1.0 / 2}, {4, 1.0 / 64}, {7, 1.0 / 192}, {6, 1.0 / 128}}};

/// So many pixels are enough to tell how likely a cell must be to stay in each round.
constexpr std::size_t sampled_pixels = 1 << 14;

/// How likely a cell is to hold a rare glint, from the gaps by which its paths missed the bright part.
float likelihood(std::span<const glm::vec4> paths) {
    constexpr float near = 0.005F;
    constexpr float too_far = 0.35F;
    float least = kernel::GAP_IF_ROUGH;
    float next = least;
    float most = 0;
    std::size_t hits = 0;
    for (const glm::vec4& path : paths) {
        next = std::min(next, std::max(least, path.w));
        least = std::min(least, path.w);
        most = std::max(most, path.w);
        hits += path.r + path.g + path.b > 0 ? 1 : 0;
    }
    if (paths.size() == 1) return least < float{kernel::GAP_IF_ROUGH} ? 1 / (least + near) : 0;
    // A sun's halo is bright too, so paths that all hit prove nothing unless they all look the same way.
    if (least > too_far || (4 * hits > 3 * paths.size() && most - least < near)) return 0;
    // Where the paths all miss by about the same, as on a flat mirror, the rest of the cell misses too.
    const float spread = hits > 0 ? 1 : std::min(4 * (next - least) / (least + near), 1.0F);
    return spread < 0.05F ? 0 : spread * spread / (least * least + near * near);
}

class GlintSurvey {
public:
    GlintSurvey(const kernel::Camera& camera, const SurveyPlan& plan, const GlintProbe& probe)
        : width_(camera.width), height_(camera.height), plan_(plan), probe_(probe) {}

    /// Of the pixels in a sorted list. The first call sets the thresholds that all others use, as if for `size` pixels.
    std::optional<GlintCells> run(const GlintCells& pixels, std::size_t size) {
        GlintCells cells = pixels;
        for (std::size_t round = 0; round < plan_.size(); ++round) {
            if (round > 0) cells = round + 1 < plan_.size() ? with_neighbours(cells, pixels) : cut_up(cells);
            const std::vector<float> scores = scores_of(cells, plan_[round].path_bits);
            if (scores.size() < cells.size()) return std::nullopt;
            if (round == thresholds_.size())
                thresholds_.push_back(
                    threshold_for(scores, static_cast<std::size_t>(plan_[round].kept * static_cast<double>(size))));
            std::size_t kept = 0;
            for (std::size_t i = 0; i < cells.size(); ++i) {
                if (scores[i] > thresholds_[round]) cells[kept++] = cells[i];
            }
            cells.resize(kept);
        }
        return cells;
    }

private:
    static float threshold_for(std::vector<float> scores, std::size_t most) {
        if (scores.size() <= most) return 0;
        std::ranges::nth_element(scores, scores.begin() + static_cast<std::ptrdiff_t>(most), std::greater());
        return scores[most];
    }

    static GlintCells cut_up(const GlintCells& pixels) {
        GlintCells cells;
        for (const kernel::GlintCell& whole : pixels) {
            for (int cell = 0; cell < kernel::GLINT_SIDE * kernel::GLINT_SIDE; ++cell)
                cells.push_back({whole.pixel, cell});
        }
        return cells;
    }

    /// Each with the four beside it that are `among`, since a few paths may miss a glint that the next pixel's come
    /// near.
    GlintCells with_neighbours(const GlintCells& cells, const GlintCells& among) const {
        std::vector<bool> is_near(std::size_t{width_} * height_);
        for (const kernel::GlintCell& middle : cells) {
            const unsigned x = middle.pixel % width_;
            for (const unsigned step : {0U, x + 1 < width_ ? 1U : 0U, x > 0 ? -1U : 0U, width_, -width_}) {
                if (middle.pixel + step < is_near.size()) is_near[middle.pixel + step] = true;
            }
        }
        GlintCells all;
        std::ranges::copy_if(among, std::back_inserter(all),
                             [&](const kernel::GlintCell& one) { return is_near[one.pixel]; });
        return all;
    }

    std::vector<float> scores_of(std::span<const kernel::GlintCell> cells, unsigned path_bits) const {
        std::vector<float> scores;
        while (scores.size() < cells.size()) {
            const auto batch =
                cells.subspan(scores.size(), std::min(cells.size() - scores.size(), most_glint_paths >> path_bits));
            const std::span<const glm::vec4> paths = probe_(batch, path_bits);
            if (paths.empty()) break;
            for (std::size_t i = 0; i < batch.size(); ++i)
                scores.push_back(likelihood(paths.subspan(i << path_bits, std::size_t{1} << path_bits)));
        }
        return scores;
    }

    unsigned width_;
    unsigned height_;
    const SurveyPlan& plan_;
    const GlintProbe& probe_;
    std::vector<float> thresholds_;
};

/// About `sampled_pixels`, in small squares that are spread evenly, so that most have their neighbours.
GlintCells sample_of_picture(const kernel::Camera& camera) {
    constexpr unsigned side = 4;
    const double share = static_cast<double>(sampled_pixels) / camera.width / camera.height;
    const auto limit = static_cast<std::uint32_t>(share * 0x1p32);
    GlintCells pixels;
    for (unsigned y = 0; y < camera.height; ++y) {
        for (unsigned left = 0; left < camera.width; left += side) {
            // Roberts' R2 sequence, as a dither pattern.
            if (left / side * 0xc13fa9a9U + y / side * 0x91e10da5U >= limit) continue;
            for (unsigned x = left; x < std::min(left + side, camera.width); ++x)
                pixels.push_back({y * camera.width + x, kernel::WHOLE_PIXEL});
        }
    }
    return pixels;
}

/// With the pixels round it that have a say in its own.
GlintCells pixels_for(const kernel::Camera& camera, const PixelRegion& region) {
    constexpr int margin = 2;
    GlintCells pixels;
    for (int y = std::max(region.y - margin, 0);
         y < std::min<int>(region.y + region.height + margin, static_cast<int>(camera.height)); ++y) {
        for (int x = std::max(region.x - margin, 0);
             x < std::min<int>(region.x + region.width + margin, static_cast<int>(camera.width)); ++x)
            pixels.push_back({y * camera.width + x, kernel::WHOLE_PIXEL});
    }
    return pixels;
}

}  // namespace

std::optional<GlintCells> survey_glints(const kernel::Camera& camera, const PixelRegion& region, SurveyDepth depth,
                                        const GlintProbe& probe) {
    constexpr std::size_t fewest_pixels = 1 << 12;  // a tiny picture has its glints too
    constexpr std::size_t most_pixels = 1 << 21;
    GlintSurvey survey(camera, depth == SurveyDepth::quick ? quick_survey : thorough_survey, probe);
    const std::size_t pixels = std::size_t{camera.width} * camera.height;
    if (pixels <= 2 * sampled_pixels) {
        const PixelRegion whole{0, 0, static_cast<int>(camera.width), static_cast<int>(camera.height)};
        return survey.run(pixels_for(camera, whole),
                          std::max(pixels, depth == SurveyDepth::quick ? fewest_pixels : sampled_pixels));
    }
    if (!survey.run(sample_of_picture(camera), sampled_pixels * std::min(pixels, most_pixels) / pixels))
        return std::nullopt;
    return survey.run(pixels_for(camera, region), 0);
}

}  // namespace ibl
