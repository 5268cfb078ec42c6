#pragma once

#include "job/diagnose/prober.hpp"

namespace ibl {

/// The few turns of the map and fields of view under which the scene looks most like the screenshot, the best first.
/// They are only as exact as the steps that were tried. `tone` need only be roughly right.
std::vector<SceneFaults> sweep_maps_and_lenses(Prober& prober, const Fitter& fitter, const SceneFaults& start,
                                               const PictureFaults& tone);

constexpr double sweep_degrees = 5;
constexpr double sweep_zoom = 1.05;

}  // namespace ibl
