#pragma once

#include "image/sample_range.hpp"
#include "render/caustic_tracer.hpp"
#include "render/film_band.hpp"
#include "render/learner.hpp"
#include "render/stage.hpp"

namespace ibl {

/// The path tracing kernel for one scene.
class PathTracer {
public:
    /// What it builds at least, the dearest first.
    static std::vector<Program> programs(const DeviceScene& scene);

    /// Builds the kernels. Only the pixels of `region` may be traced.
    PathTracer(const Stage& stage, const PixelRegion& region);

    const DeviceScene& scene() const { return caustics_ ? caustics_->scene() : stage_.scene(); }
    const PathKernel& kernel() const { return kernel_; }
    unsigned light_rows() const { return stage_.light_rows(); }
    Device& device() const { return scene().device(); }

    /// For a draft, which must not wait for a guide.
    void learn_nothing() { learner_.give_up(); }

    /// For a pass from `first_sample` on. A work-item traces a quarter of it in turn, and that alone must not make a
    /// launch too long; nor may it need more photons than the film has room for, or two guides.
    unsigned longest_pass(const FilmBand& film, unsigned first_sample) const;

    /// To be called before the launches of a pass. False if it was interrupted.
    bool prepare_pass(FilmBand& film, SampleRange samples, const Observer& observer);

    /// One launch of that pass, as PathKernel's.
    void trace(const FilmBand& film, unsigned first_pixel, unsigned end_pixel, SampleRange samples) const;

    /// An estimate for a run of pixels, from timing spots all over it.
    double seconds_for_one_sample(unsigned first_pixel, unsigned pixels);

private:
    const Stage& stage_;
    std::optional<CausticTracer> caustics_;
    PathKernel kernel_;
    Learner learner_;
};

}  // namespace ibl
