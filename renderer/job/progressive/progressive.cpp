#include "job/progressive/progressive.hpp"

#include <atomic>
#include <cmath>
#include <utility>

#include "core/layer_table.hpp"

namespace ibl {
namespace {

std::uint64_t new_serial() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

/// All that a film depends on, beside its scene.
auto options_of_film(const RenderOptions& options) {
    const auto [x, y, width, height] = options.region.value_or(PixelRegion());
    return std::tuple(options.layers.lights, wants_layers_of(LayerSource::lobes, options), options.lanes,
                      options.texture, options.kernels, options.region && options.denoise, x, y, width, height);
}

}  // namespace

ProgressiveRender::ProgressiveRender(Engine& engine, std::shared_ptr<const Scene> scene, bool is_hashed)
    : engine_(engine), scene_(std::move(scene)), hashes_(is_hashed ? SceneHashes::of(*scene_) : SceneHashes()) {}

Rendered ProgressiveRender::draft(double shrink, unsigned samples, const RenderOptions& options,
                                  const Observer& observer) {
    Scene small = *scene_;
    for (int* side : {&small.film.width, &small.film.height})
        *side = std::max(static_cast<int>(std::lround(*side / shrink)), 1);
    Shot shot(small, engine_.map_for(small.environment, options, observer.warn), false);
    if (shrink == 1) shot.hashes = hashes_;
    shot.is_draft = true;
    shot.samples = samples;
    return render_shot(engine_, shot, options, observer);
}

Rendered ProgressiveRender::refine(unsigned samples, const RenderOptions& options, const Observer& observer) {
    if (serial_ == 0 || options_of_film(options) != options_of_film(last_options_)) serial_ = new_serial();
    last_options_ = options;
    Shot shot(*scene_, engine_.map_for(scene_->environment, options, observer.warn), false);
    shot.hashes = hashes_;
    // Which pixels had stopped is not kept.
    shot.serial = options.noise ? 0 : serial_;
    if (std::cmp_less(samples, scene_->render.samples)) shot.samples = samples;
    return render_shot(engine_, shot, options, observer);
}

RenderOptions for_unfinished_picture(const RenderOptions& options) {
    return {.layers = {.lights = options.layers.lights,
                       .shadow = options.layers.shadow,
                       .diffuse = options.layers.diffuse,
                       .specular = options.layers.specular,
                       .emission = options.layers.emission},
            .time_limit = options.time_limit,
            .lanes = options.lanes,
            .texture = options.texture,
            .region = options.region,
            .kernels = options.kernels};
}

}  // namespace ibl
