#pragma once

#include "job/progressive/progressive.hpp"
#include "job/view/wish.hpp"

namespace ibl::view {

/// Makes the pictures of one scene after another: first a coarse one, and then better ones for as long as it stays.
class Refiner {
public:
    struct Picture {
        Image image;
        unsigned samples = 0;  ///< 0 if it is coarse
        bool is_denoised = false;
    };

    Refiner(Engine& engine, const RenderOptions& given);

    bool can_denoise() const { return can_denoise_; }

    void restart(std::shared_ptr<const Scene> scene, bool sorts_light);
    bool has_scene() const { return render_.has_value(); }
    const Scene& scene() const { return render_.value().scene(); }

    /// Whether there is a better picture to be made. While something moves, a coarse one is enough.
    bool has_work(const Wish& wish) const;
    bool is_finished(const Wish& wish) const;

    /// The first picture of a scene is not to be interrupted, or a quick gesture would get none.
    bool wants_first_picture() const { return !has_first_; }

    /// Sizes the next coarse picture. On a GPU, showing one takes longer than tracing it.
    void learn_from_first(const Picture& picture, double seconds_to_show);

    /// Null if it was interrupted. The samples that it had traced are kept.
    std::shared_ptr<const Picture> next_picture(const Wish& wish, const Observer& observer);

private:
    RenderOptions options_for(const Wish& wish) const;
    unsigned all_samples() const;

    Engine& engine_;
    RenderOptions options_;
    bool can_denoise_;
    std::optional<ProgressiveRender> render_;
    double pixels_of_draft_ = 20'000;
    double seconds_traced_ = 0;  ///< for the last draft
    bool has_first_ = false;
    bool has_full_size_ = false;
    unsigned samples_ = 0;
    std::pair<std::string, bool> shown_;  ///< the layer of the last picture, and whether it was to be denoised
};

}  // namespace ibl::view
