#pragma once

#include "job/diagnose/prober.hpp"

namespace ibl {

enum class SceneFault { map_mirrored, map_rotation, fov, no_multiscatter, roughness_not_squared };

/// The faults that bring the scene nearest to the screenshot.
struct Explanation {
    SceneFaults scene;
    PictureFaults picture;
    /// Those that are borne out, each with how much the misfit grows without it.
    std::vector<std::pair<double, SceneFault>> scene_causes;
    std::vector<std::pair<double, PictureFault>> picture_causes;
    bool lacks_occlusion = false;
    bool holds = false;  ///< or else even these leave most of the screenshot unexplained
};

Explanation explain(Prober& prober, const Fitter& fitter);

}  // namespace ibl
