#pragma once

#include "job/batch/plan.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// How many frames it takes to play a scene's clips, their last moment included. 1 if it plays none.
int frames_of_clips(const Scene& still, double fps);

/// The scene of a frame of the job's turntable, animation or views. It knows its next frame. `still` is the job's scene
/// as it was loaded; it and `options` must outlive the result. Throws InputError.
Scene scene_of_frame(const Scene& still, const PlannedJob& job, int frame, const BatchOptions& options);

}  // namespace ibl
