#include "job/batch/frames.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"
#include "loader/scene_loader.hpp"
#include "scene/camera_matrices.hpp"
#include "scene/turntable.hpp"

namespace ibl {
namespace {

/// Nothing is to be seen from under a ground, so then all views lie above it.
Scene seen_from(const Scene& still, const PlannedJob& job, int view, const BatchOptions& options) {
    const bool has_ground = !still.planes.empty() || still.environment.ground;
    const glm::dvec2 orbit = spread_orbit(view - 1, has_ground ? 2 * options.views : options.views);
    std::vector<Override> overrides = overrides_of(job, options);
    overrides.push_back({"camera.orbit", fmt::format("[{}, {}]", orbit.x, orbit.y), "--views"});
    overrides.push_back({"camera.fit", "sphere", "--views"});
    return load_scene(job.scene_file, overrides, Observer().warn, {}, options.job.allowed_folders);
}

}  // namespace

int frames_of_clips(const Scene& still, double fps) {
    // The keys' times are floats.
    return static_cast<int>(std::min(std::floor(still.timeline.seconds * fps + 1e-3) + 1, 1e9));
}

Scene scene_of_frame(const Scene& still, const PlannedJob& job, int frame, const BatchOptions& options) {
    const int view = options.plays_animation || options.views == 0 ? job.view : (frame - 1) % options.views + 1;
    Scene scene = view > 0 ? seen_from(still, job, view, options) : still;
    if (options.plays_animation && !scene.timeline.after)
        throw InputError(fmt::format("{}: it plays no clip; name one with --animation", to_utf8(job.scene_file)));
    if (options.plays_animation && frame > 1) scene = scene.timeline.after((frame - 1) / options.fps);
    if (options.turntable_frames > 0) turn(scene, options.turned, 360.0 * (frame - 1) / options.turntable_frames);
    scene.timeline.next_frame = [&still, &job, frame, &options] {
        return scene_of_frame(still, job, frame + 1, options);
    };
    return scene;
}

}  // namespace ibl
