#pragma once

#include "job/shot/shot.hpp"
#include "render/checkpoint.hpp"

/// Whether a checkpoint belongs to a render, and what it then asks of it.
namespace ibl {

/// With which the checkpoint of `options` began. Nothing if there is none of this shot.
std::optional<Estimator> estimator_of_checkpoint(const Shot& shot, const RenderOptions& options);

/// For `options` that name one. Throws InputError if the file holds samples of another picture.
Checkpoint checkpoint_for(const Shot& shot, const RenderOptions& options, const Provenance& made);

/// The shot's scene with the bounces and the light that were once the defaults, where it has none of its own and its
/// golden or its checkpoint was made with those.
std::optional<Scene> with_earlier_defaults(const Shot& shot, const RenderOptions& options, const WarningSink& warn);

}  // namespace ibl
