#pragma once

#include "ibl/observer.hpp"
#include "image/sample_range.hpp"
#include "render/film_band.hpp"
#include "render/glint_searcher.hpp"
#include "render/pacer.hpp"
#include "render/stage.hpp"

namespace ibl {

/// Traces sets of photons and gathers each for every pixel, ahead of the samples that it lights.
class CausticTracer {
public:
    /// Builds the kernels, looks where the camera's paths land, and has the stage aim its photons there.
    CausticTracer(Stage& stage, const Observer& observer);

    /// How many sets' light a film of so many pixels should hold: a power of two.
    unsigned sets_at_hand(unsigned pixels) const;

    /// Gives the film the light of the sets that `samples` need and that it lacks. False if it was interrupted.
    bool light(FilmBand& film, SampleRange samples, const Observer& observer);

private:
    struct Paced {
        Kernel kernel;
        Pacer pacer;
    };

    std::vector<glm::vec3> survey();
    std::vector<glm::vec4> survey_sources();
    bool light_by(FilmBand& film, unsigned first_set, unsigned sets, const Observer& observer);

    Stage& stage_;
    kernel::PhotonSets layout_{};
    unsigned sets_at_once_ = 1;
    Paced tracing_;
    Paced gathering_;
    Memory photons_;
    Kernel link_;
    Memory homes_;
    Memory crowds_;
    Memory cells_;
    GlintSearcher glints_;
};

}  // namespace ibl
