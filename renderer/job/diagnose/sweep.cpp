#include "job/diagnose/sweep.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace ibl {
namespace {

/// The sums of a picture's greys above and to the left of each corner, from which any part's means are quickly had.
class SummedGreys {
public:
    explicit SummedGreys(const Screen& screen)
        : size_(screen.size), sums_(static_cast<std::size_t>(size_.x + 1) * (size_.y + 1)) {
        for (int y = 0; y < size_.y; ++y) {
            double row = 0;
            for (int x = 0; x < size_.x; ++x)
                sums_[place(x + 1, y + 1)] = sums_[place(x + 1, y)] + (row += grey_of(screen.at(x, y)));
        }
    }

    /// The middle of the picture, `share` of it wide and high, in so many cells.
    std::vector<float> middle(double share, const glm::ivec2& cells) const {
        const glm::dvec2 step = glm::dvec2(size_) * share / glm::dvec2(cells);
        const glm::dvec2 first = glm::dvec2(size_) * (1 - share) / 2.0;
        std::vector<double> corners;
        for (int y = 0; y <= cells.y; ++y) {
            for (int x = 0; x <= cells.x; ++x) corners.push_back(at(first + step * glm::dvec2(x, y)));
        }
        std::vector<float> means;
        for (int y = 0; y < cells.y; ++y) {
            const double* top = &corners[static_cast<std::size_t>(y) * (cells.x + 1)];
            const double* bottom = top + cells.x + 1;
            for (int x = 0; x < cells.x; ++x)
                means.push_back(
                    static_cast<float>((bottom[x + 1] - bottom[x] - top[x + 1] + top[x]) / (step.x * step.y)));
        }
        return means;
    }

private:
    std::size_t place(int x, int y) const { return static_cast<std::size_t>(y) * (size_.x + 1) + x; }

    double at(const glm::dvec2& point) const {
        const glm::ivec2 low = glm::clamp(glm::ivec2(point), glm::ivec2(0), size_ - 1);
        const glm::dvec2 share = point - glm::dvec2(low);
        const auto in_row = [&](int y) {
            return std::lerp(sums_[place(low.x, y)], sums_[place(low.x + 1, y)], share.x);
        };
        return std::lerp(in_row(low.y), in_row(low.y + 1), share.y);
    }

    glm::ivec2 size_;
    std::vector<double> sums_;
};

bool are_neighbours(const SceneFaults& one, const SceneFaults& other) {
    return one.mirrors_map == other.mirrors_map &&
           std::abs(std::remainder(one.rotation - other.rotation, 360)) < 2.5 * sweep_degrees &&
           std::abs(std::log(one.zoom / other.zoom)) < 2.5 * std::log(sweep_zoom);
}

}  // namespace

std::vector<SceneFaults> sweep_maps_and_lenses(Prober& prober, const Fitter& fitter, const SceneFaults& start,
                                               const PictureFaults& tone) {
    // A narrower view is only the middle of a wider one, so one render serves all of them.
    const int steps = prober.scene().camera.type == Projection::perspective ? 14 : 0;
    SceneFaults wide = start;
    wide.zoom = std::pow(sweep_zoom, steps);
    const int turns = prober.has_uneven_map() ? static_cast<int>(360 / sweep_degrees) : 1;
    std::vector<std::pair<SceneFaults, Image>> renders;
    for (int i = 0; i < (turns > 1 ? 2 * turns : 1); ++i) {
        wide.mirrors_map = i >= turns;
        wide.rotation = std::remainder(i * sweep_degrees, 360);
        renders.emplace_back(wide, prober.render(wide, fitter.size(), 2, false));
    }

    const std::size_t lenses = 2 * steps + 1;
    std::vector<std::pair<double, SceneFaults>> tried(renders.size() * lenses);
    parallel_for(renders.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
        const SummedGreys greys(
            arranged(toned(renders[i].second, fitter.setting().exposure, tone), {}, fitter.backdrop()));
        for (std::size_t lens = 0; lens < lenses; ++lens) {
            SceneFaults own = renders[i].first;
            own.zoom = std::pow(sweep_zoom, static_cast<int>(lens) - steps);
            tried[i * lenses + lens] = {fitter.likeness(greys.middle(own.zoom / wide.zoom, fitter.target().size)), own};
        }
    });
    std::ranges::stable_sort(tried, std::greater(), [](const auto& one) { return one.first; });
    std::vector<SceneFaults> best;
    for (const auto& one : tried) {
        if (best.size() < 3 &&
            std::ranges::none_of(best, [&](const SceneFaults& other) { return are_neighbours(one.second, other); }))
            best.push_back(one.second);
    }
    return best;
}

}  // namespace ibl
