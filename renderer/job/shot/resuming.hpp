#pragma once

#include "job/shot/shot.hpp"
#include "render/checkpoint.hpp"

/// Whether a checkpoint belongs to a render, and what it then asks of it.
namespace ibl {

/// With which the checkpoint of `options` began. Nothing if there is none of this shot.
std::optional<Estimator> estimator_of_checkpoint(const Shot& shot, const RenderOptions& options);

/// For `options` that name one. Throws InputError if the file holds samples of another picture.
Checkpoint checkpoint_for(const Shot& shot, const RenderOptions& options, bool has_photons, SampleRange samples);

}  // namespace ibl
