#pragma once

#include "ibl/observer.hpp"
#include "image/sample_range.hpp"
#include "render/film_band.hpp"
#include "render/glint_searcher.hpp"
#include "render/pacer.hpp"
#include "render/photon_aim.hpp"

namespace ibl {

/// Traces sets of photons and gathers each for every pixel, ahead of the samples that it lights.
class CausticTracer {
public:
    /// Builds the kernels, and aims the photons. The stage must stay as it is.
    CausticTracer(const Stage& stage, const PixelRegion& region);

    /// The stage's scene, with all that the camera's paths need to know of the photons.
    const DeviceScene& scene() const { return aimed_.scene; }

    /// How many sets' light a film should hold: a power of two.
    unsigned sets_at_hand(const FilmBand& film) const;

    /// Gives the film the light of the sets that `samples` need and that it lacks. False if it was interrupted.
    bool light(FilmBand& film, SampleRange samples, const Observer& observer);

private:
    struct Paced {
        Kernel kernel;
        Pacer pacer;
    };

    bool light_by(FilmBand& film, unsigned first_set, unsigned sets, const Observer& observer);

    AimedScene aimed_;
    kernel::PhotonSets layout_;
    unsigned sets_at_once_ = 1;
    Paced tracing_;
    Paced gathering_;
    Kernel link_;
    Memory photons_;
    Memory homes_;
    Memory crowds_;
    Memory cells_;
    GlintSearcher glints_;
};

}  // namespace ibl
