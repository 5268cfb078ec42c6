#pragma once

#include <optional>
#include <string>

#include "ibl/observer.hpp"
#include "ibl/picture.hpp"
#include "render/checkpoint.hpp"
#include "render/path_tracer.hpp"

namespace ibl {

/// A film, and how far it has come.
struct KeptFilm {
    Progress at;
    std::optional<FilmBand> band;
};

struct PassPlan {
    SampleRange samples;
    std::optional<double> time_limit;  ///< seconds, after which every pixel has the same, smaller number of samples
    std::optional<double> noise;       ///< the relative error at which a pixel stops; needs a variance layer
    std::optional<Checkpoint> checkpoint;
    std::optional<PixelRegion> region;  ///< the other pixels get no samples; not with `noise`
    KeptFilm* kept = nullptr;  ///< the passes go on with it, if it holds the whole picture, and leave theirs in it
    unsigned band_pixels = 0;  ///< a larger picture is rendered a band at a time
};

struct PassOutcome {
    unsigned samples = 0;  ///< that every pixel has, unless it stopped at `noise`
    double mean_samples = 0;
    bool interrupted = false;
    std::string checkpoint_fault;  ///< why the checkpoint is behind the picture, if it is
};

/// Fills `image` and the variance layers that it has. A pass adds a range of samples to every pixel of a band, in as
/// many launches as keep each one short. The pixels do not depend on how any of that is cut.
PassOutcome render_passes(PathTracer& tracer, PassPlan plan, Image& image, const Observer& observer);

}  // namespace ibl
