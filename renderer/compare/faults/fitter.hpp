#pragma once

#include <span>

#include "compare/faults/picture_faults.hpp"

namespace ibl {

/// Renders of one view. A screenshot is right wherever it lies between them.
using Renders = std::vector<Image>;

/// Finds the faults that bring renders nearest to a screenshot. It works on a few thousand cells, and tolerates what no
/// fault explains. docs/diagnosis.md gives the method.
class Fitter {
public:
    struct Setting {
        PictureFaults sound;  ///< the curve that is expected
        double exposure = 1;  ///< a factor on the renders
        bool tries_curves = true;
    };

    /// What faults make of some renders, cell by cell.
    struct Prediction {
        std::vector<Screen> screens;
        std::vector<Color> low;
        std::vector<Color> high;
    };

    struct Fit {
        PictureFaults faults;
        Prediction prediction;
        double misfit = 0;
        double cost = 0;  ///< the misfit, raised for each fault
    };

    /// A linear screenshot is shown as a sound render would be. `mask` is empty, or 0 for the pixels that do not count.
    Fitter(const Image& screenshot, std::span<const std::uint8_t> mask, const Setting& setting);

    /// That the renders must have.
    glm::ivec2 size() const { return 2 * target_.size; }
    const Screen& target() const { return target_; }
    const Setting& setting() const { return setting_; }
    const Color& backdrop() const { return backdrop_; }
    /// Whether the screenshot is transparent or of one colour along most of its edge.
    bool has_plain_backdrop() const { return has_plain_backdrop_; }

    Fit judge(const Renders& renders, const PictureFaults& faults) const;
    /// The best fit that lacks the faults `without`.
    Fit fit(const Renders& renders, std::span<const PictureFault> without = {}) const;

    /// Takes from the fit each fault that it does not need. Returns by how much the misfit grows without each that is
    /// left.
    std::vector<std::pair<double, PictureFault>> prune(const Renders& renders, Fit& best) const;

    /// Whether `with` is so much nearer than `without`, both in all and where the two differ, that its cause is real.
    bool is_borne_out(const Fit& with, const Fit& without, double cost) const;

    /// The misfit, over that of the best even colour. `region` is empty, or a further weight for each cell.
    double unexplained(const Fit& fit, std::span<const float> region = {}) const;

    /// Between the screenshot's greys and those of `cells`, which have its size, for the best of the four flips.
    double likeness(std::span<const float> cells, PictureFaults* flips = nullptr) const;

private:
    double error_at(std::size_t cell, const Prediction& prediction) const;
    Fit judge_toned(std::span<const Screen> screens, const PictureFaults& faults) const;
    std::vector<Screen> tone(const Renders& renders, const PictureFaults& faults) const;
    Fit with_best_gain(const Renders& renders, PictureFaults faults, bool is_free) const;
    Fit with_best_tone(const Renders& renders, const PictureFaults& faults,
                       std::span<const PictureFault> without) const;
    Fit with_best_arrangement(const Renders& renders, const PictureFaults& faults,
                              std::span<const PictureFault> without) const;

    Setting setting_;
    Screen target_;
    std::vector<float> weights_;  ///< they add up to 1
    Color backdrop_{0.5F};
    bool has_plain_backdrop_ = false;
};

/// By what factor a cause must lower the misfit, so that the fewest that explain it win. Sound engines differ in their
/// curves and in their materials, and a gross fault must not be invented to make up for that.
constexpr double cost_of_subtle_cause = 1.08;
constexpr double cost_of_gross_cause = 1.3;

inline float grey_of(const glm::vec4& pixel) { return (pixel.r + pixel.g + pixel.b) / 3; }

}  // namespace ibl
