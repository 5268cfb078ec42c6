#pragma once

#include <array>

#include "render/device_scene.hpp"
#include "render/film_band.hpp"
#include "render/glint_survey.hpp"
#include "render/pacer.hpp"

namespace ibl {

/// Traces many paths through each cell of the picture that may hold a glint (kernels/caustics/glint.cl).
class GlintSearcher {
public:
    /// Builds the kernels. Only the pixels of `region` get their glints.
    GlintSearcher(const DeviceScene& scene, const PixelRegion& region);

    /// After the photons of these sets have been gathered. False if it was interrupted.
    bool add_to(const FilmBand& film, unsigned first_set, unsigned sets, const Observer& observer);

private:
    bool add_at_depth(const FilmBand& film, SurveyDepth depth, unsigned first_set, unsigned end_set,
                      const Observer& observer);
    std::optional<GlintCells> survey(SurveyDepth depth, const Observer& observer);
    bool trace(const kernel::GlintSearch& search, bool is_survey, unsigned light_rows, const Memory& cells,
               const Observer& observer);

    const DeviceScene& scene_;
    PixelRegion region_;
    Kernel search_;
    Kernel add_;
    Pacer pacer_;
    std::array<std::optional<GlintCells>, 2> surveyed_;  ///< at each depth, once it is needed
    Memory found_;
};

}  // namespace ibl
