#pragma once

#include "render/path_tracer.hpp"

/// What a setting does to a picture, told from two sketches of a few thousand paths. They have the same random numbers,
/// so their difference has little noise.
namespace ibl {

/// The share of the light that the scene's limit on bounces cuts. It is the more exact, the more `samples` the picture
/// has.
double light_cut_by_bounces(const PathTracer& tracer, unsigned samples, const Observer& observer);

/// Whether lighting what is seen through one-sided faces as a cutaway changes the picture.
bool shows_cutaway(const PathTracer& tracer, const Observer& observer);

}  // namespace ibl
