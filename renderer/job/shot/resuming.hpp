#pragma once

#include "job/shot/shot.hpp"
#include "render/checkpoint.hpp"

/// Whether a checkpoint belongs to a render, and what it then asks of it.
namespace ibl {

/// The shot's own, unless its checkpoint began with the other.
Estimator estimator_for(const Shot& shot, const RenderOptions& options, const WarningSink& warn);

/// For `options` that name one. Throws InputError if the file holds samples of another picture.
Checkpoint checkpoint_for(const Shot& shot, const RenderOptions& options, bool has_photons, SampleRange samples);

}  // namespace ibl
