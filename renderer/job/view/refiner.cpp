#include "job/view/refiner.hpp"

#include <cmath>

#include "core/layer_table.hpp"
#include "job/view/showing.hpp"

namespace ibl::view {
namespace {

/// For tracing and showing a coarse picture. The rest of a thirtieth of a second goes to loading and sending it.
constexpr double seconds_of_draft = 0.025;
constexpr double fewest_draft_pixels = 2500;

/// Two wishes with the same need the same render.
std::pair<std::string, bool> what_is_traced(const Wish& wish, const RenderOptions& options) {
    return {find_layer_row(wish.layer) != nullptr ? wish.layer : "", options.denoise};
}

}  // namespace

Refiner::Refiner(Engine& engine, const RenderOptions& given)
    : engine_(engine),
      options_{.lanes = given.lanes, .texture = given.texture, .kernels = given.kernels.value_or(Kernels::general)},
      can_denoise_(engine.has_denoiser()) {}

void Refiner::restart(std::shared_ptr<const Scene> scene, bool sorts_light) {
    render_.emplace(engine_, std::move(scene), false);
    options_.layers.lights = sorts_light;
    has_first_ = has_full_size_ = false;
    samples_ = 0;
}

RenderOptions Refiner::options_for(const Wish& wish) const {
    return options_for_layer(options_, wish, can_denoise_ && scene().render.integrator == Integrator::path);
}

unsigned Refiner::all_samples() const {
    return scene().render.integrator == Integrator::path ? scene().render.samples : 1;
}

bool Refiner::is_finished(const Wish& wish) const {
    return samples_ == all_samples() && shown_ == what_is_traced(wish, options_for(wish));
}

bool Refiner::has_work(const Wish& wish) const {
    return render_ && (!has_first_ || (!wish.is_moving && !is_finished(wish)));
}

void Refiner::learn_from_first(const Picture& picture, double seconds_to_show) {
    const double fitting =
        static_cast<double>(picture.image.pixel_count()) * seconds_of_draft / (seconds_traced_ + seconds_to_show);
    pixels_of_draft_ = std::max(std::sqrt(fitting * pixels_of_draft_), fewest_draft_pixels);
}

std::shared_ptr<const Refiner::Picture> Refiner::next_picture(const Wish& wish, const Observer& observer) {
    RenderOptions options = options_for(wish);
    const auto traced = what_is_traced(wish, options);
    if (!has_full_size_) {
        const double pixels = static_cast<double>(scene().film.width) * scene().film.height;
        const double shrink = has_first_ ? 1 : std::max(std::sqrt(pixels / pixels_of_draft_), 1.0);
        options.denoise = false;
        Rendered draft = render_.value().draft(shrink, 1, options, observer);
        if (draft.interrupted) return nullptr;
        seconds_traced_ = draft.facts.seconds.render;
        has_first_ = true;
        has_full_size_ = shrink == 1;
        return std::make_shared<Picture>(Picture{std::move(draft.image), has_full_size_ ? 1U : 0U});
    }
    // Denoising takes as long as several samples, so it is done less often.
    const unsigned more = options.denoise ? 4 * samples_ : samples_ + std::min(samples_, 64U);
    const unsigned samples = std::min(std::max(traced == shown_ ? more : samples_, sample_groups), all_samples());
    Rendered rendered = render_.value().refine(samples, options, observer);
    if (rendered.interrupted) return nullptr;
    samples_ = samples;
    shown_ = traced;
    return std::make_shared<Picture>(Picture{std::move(rendered.image), samples, rendered.facts.denoised});
}

}  // namespace ibl::view
