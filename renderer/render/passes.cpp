#include "render/passes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/stopwatch.hpp"
#include "render/adaptive.hpp"
#include "render/pacer.hpp"
#include "render/pass_length.hpp"

namespace ibl {
namespace {

class Passes {
public:
    Passes(PathTracer& tracer, PassPlan plan, Image& image, const Observer& observer)
        : tracer_(tracer),
          plan_(std::move(plan)),
          image_(image),
          observer_(observer),
          end_pixel_(static_cast<unsigned>(image.pixel_count())) {
        // A checkpoint has room for the whole picture. Otherwise the film need only hold a region's rows.
        if (!plan_.region || plan_.checkpoint) return;
        clear_pixels_from(0, image_);
        first_pixel_ = static_cast<unsigned>(plan_.region->y * image.width);
        end_pixel_ = first_pixel_ + static_cast<unsigned>(plan_.region->height * image.width);
    }

    PassOutcome run() {
        start_or_resume();
        if (plan_.time_limit && at_.band.pixels < pixels()) fit_samples_to_time();
        while (fill_band() && band_end() < end_pixel_) {
            develop_band();
            open_band(band_end());
        }
        save_checkpoint();
        develop_band();
        clear_pixels_from(band_end(), image_);
        const std::string fault = plan_.checkpoint ? plan_.checkpoint->fault() : "";
        if (plan_.noise) return {most_samples_, all_samples_ / pixels(), interrupted_, fault};
        if (plan_.region && !interrupted_) return {most_samples_, static_cast<double>(most_samples_), false, fault};
        return {band_end() == end_pixel_ ? at_.done : 0, static_cast<double>(at_.done), interrupted_, fault};
    }

private:
    unsigned pixels() const { return end_pixel_ - first_pixel_; }
    unsigned band_end() const { return at_.band.first_pixel + at_.band.pixels; }

    /// What a pass goes over: the band's pixels, or the places in a list of those that are still noisy or in the
    /// region.
    bool is_listed() const { return plan_.noise || plan_.region; }
    unsigned pass_begin() const { return is_listed() ? 0 : at_.band.first_pixel; }
    unsigned pass_size() const { return is_listed() ? static_cast<unsigned>(listed_.size()) : at_.band.pixels; }

    void develop_band() {
        film_->develop(image_);
        most_samples_ = std::max(most_samples_, at_.done);
        if (!plan_.noise) return;
        const std::vector<unsigned> counts = film_->read_sample_counts();
        all_samples_ = std::accumulate(counts.begin(), counts.end(), all_samples_);
    }

    void save_checkpoint() {
        // In the middle of a pass, the film alone does not tell which pixels have stopped.
        if (!plan_.checkpoint || (plan_.noise && at_.pass_length != 0)) return;
        const bool was_sound = plan_.checkpoint->fault().empty();
        plan_.checkpoint->save(tracer_.device(), at_, plan_.samples.end, *film_, image_);
        if (was_sound && !plan_.checkpoint->fault().empty())
            observer_.warn(plan_.checkpoint->fault() + "; the render goes on, and tries the checkpoint again");
    }

    void start_or_resume() {
        if (film_ && at_.band.pixels == pixels() && at_.done + at_.pass_length <= plan_.samples.count())
            return list_region();
        auto restored = plan_.checkpoint
                            ? plan_.checkpoint->restore(tracer_.device(), image_, plan_.time_limit.has_value())
                            : std::nullopt;
        if (!restored) return open_band(first_pixel_);
        at_ = restored->progress;
        plan_.samples.end = restored->end_sample;
        // All tiles must have the samples that the finished ones have.
        if (at_.band.first_pixel > 0) plan_.time_limit.reset();
        film_.emplace(std::move(restored->film));
        list_region();
    }

    void open_band(unsigned first_pixel) {
        at_ = {.band = {first_pixel, std::min(plan_.band_pixels, end_pixel_ - first_pixel), plan_.samples.first}};
        film_.emplace(tracer_.device(), at_.band, tracer_.light_rows());
        if (plan_.checkpoint) film_->clear();
        list_region();
    }

    void list_region() {
        if (!plan_.region) return;
        const auto [left, top, width, height] = *plan_.region;
        listed_.clear();
        for (int y = top; y < top + height; ++y) {
            for (int x = left; x < left + width; ++x) {
                const auto pixel = static_cast<unsigned>(y * image_.width + x);
                if (pixel >= at_.band.first_pixel && pixel < band_end()) listed_.push_back(pixel);
            }
        }
        film_->restrict_to(listed_);
    }

    /// Bands are finished one by one, so their number of samples is settled first.
    void fit_samples_to_time() {
        const double seconds_a_sample = tracer_.seconds_for_one_sample(first_pixel_, pixels());
        const double fitting = std::clamp<double>((*plan_.time_limit - elapsed_.seconds()) / seconds_a_sample,
                                                  std::max(at_.done + at_.pass_length, 1U), plan_.samples.count());
        plan_.samples.end = plan_.samples.first + static_cast<unsigned>(fitting);
        plan_.time_limit.reset();
    }

    /// False if it was interrupted.
    bool fill_band() {
        for (;;) {
            if (plan_.checkpoint && plan_.checkpoint->is_due()) save_checkpoint();
            if (at_.pass_length == 0) {
                if (plan_.noise && at_.done < plan_.samples.count()) {
                    listed_ = unfinished_pixels(*film_, image_, at_.done,
                                                allowed_error(*plan_.noise, at_.done, plan_.samples.count()));
                    film_->restrict_to(listed_);
                }
                at_.pass_length = pass_size() == 0 ? 0 : next_pass_length(prospect());
                at_.next_pixel = pass_begin();
            }
            if (at_.pass_length == 0) return true;
            interrupted_ = observer_.cancelled() || !prepare_pass();
            if (interrupted_) return false;
            launch();
            if (at_.next_pixel == pass_begin() + pass_size()) at_.done += std::exchange(at_.pass_length, 0);
        }
    }

    PassProspect prospect() const {
        const unsigned longest = tracer_.longest_pass(*film_, plan_.samples.first + at_.done);
        const unsigned next_stop = plan_.noise ? next_verdict_after(at_.done) : plan_.samples.count();
        return {
            .done = at_.done,
            .most = std::min({plan_.samples.count(), next_stop, at_.done + longest}),
            .pixels = pass_size(),
            .samples_a_second = traced_ > 0 ? std::optional(traced_ / tracing_seconds_) : std::nullopt,
            .seconds_left = plan_.time_limit ? std::optional(*plan_.time_limit - elapsed_.seconds()) : std::nullopt};
    }

    SampleRange pass_samples() const {
        return {plan_.samples.first + at_.done, plan_.samples.first + at_.done + at_.pass_length};
    }

    bool prepare_pass() {
        const Stopwatch watch;
        const bool is_ready = tracer_.prepare_pass(*film_, pass_samples(), observer_);
        tracing_seconds_ += watch.seconds();
        return is_ready;
    }

    void launch() {
        const auto count = static_cast<unsigned>(
            std::clamp<double>(pacer_.next_launch() / at_.pass_length, 1, pass_begin() + pass_size() - at_.next_pixel));
        const Stopwatch watch;
        tracer_.trace(*film_, at_.next_pixel, at_.next_pixel + count, pass_samples());
        const double samples = static_cast<double>(count) * at_.pass_length;
        pacer_.record(samples, watch.seconds());
        traced_ += samples;
        tracing_seconds_ += watch.seconds();
        at_.next_pixel += count;
        observer_.progress(share_done());
    }

    double share_done() const {
        const double in_band =
            at_.done + static_cast<double>(at_.pass_length) * (at_.next_pixel - pass_begin()) / pass_size();
        const double of_samples =
            (at_.band.first_pixel - first_pixel_ + in_band / plan_.samples.count() * at_.band.pixels) / pixels();
        return plan_.time_limit ? std::clamp(elapsed_.seconds() / *plan_.time_limit, of_samples, 1.0) : of_samples;
    }

    PathTracer& tracer_;
    PassPlan plan_;
    Image& image_;
    const Observer& observer_;
    unsigned first_pixel_ = 0;
    unsigned end_pixel_;
    KeptFilm own_film_;
    Progress& at_ = (plan_.kept != nullptr ? *plan_.kept : own_film_).at;
    std::optional<FilmBand>& film_ = (plan_.kept != nullptr ? *plan_.kept : own_film_).band;
    std::vector<unsigned> listed_;
    double all_samples_ = 0;
    unsigned most_samples_ = 0;
    Pacer pacer_{tracer_.scene()};
    Stopwatch elapsed_;
    double traced_ = 0;
    double tracing_seconds_ = 0;
    bool interrupted_ = false;
};

}  // namespace

PassOutcome render_passes(PathTracer& tracer, PassPlan plan, Image& image, const Observer& observer) {
    return Passes(tracer, std::move(plan), image, observer).run();
}

}  // namespace ibl
