#include "job/view/session.hpp"

#include "core/memory.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/output/outputs.hpp"
#include "job/view/description.hpp"
#include "job/view/showing.hpp"
#include "job/warm/warm.hpp"
#include "scene/background.hpp"

namespace ibl::view {
namespace {

constexpr double seconds_between_looks_at_files = 0.2;

ViewportOptions settled(ViewportOptions options, Engine& engine, const WarningSink& warn) {
    if (options.job.render.checkpoint || options.job.render.range)
        throw InputError("view starts anew at each change: leave out --checkpoint and --sample-range");
    options.job = with_backplate_settled(with_look_finished(options.job, engine), true, warn);
    engine.check(options.job.render);
    return options;
}

/// What `work` threw for a bad scene, or else nothing.
template <class Work>
std::string fault_of(const Work& work) {
    try {
        work();
        return "";
    } catch (const InputError& error) {
        return error.what();
    } catch (const std::bad_alloc&) {
        return not_enough_memory("this scene");
    }
}

}  // namespace

Session::Session(Engine& engine, ViewportOptions options, const WarningSink& warn)
    : engine_(engine),
      options_(settled(std::move(options), engine, warn)),
      edited_(options_.scene, options_.job, {}, warn),
      maps_(edited_.scene().environment, options_.maps),
      writer_(engine, options_.job.save, warn),
      writable_(options_),
      refiner_(engine, options_.job.render) {
    if (!options_.outputs.empty())
        check_render_outputs(options_.outputs, std::nullopt, {options_.scene}, edited_.scene());
    watched_.add(options_.scene);
    wish_.denoises = !options_.job.keeps_noise;
    board_.post({{"title", to_utf8(options_.scene.filename())},
                 {"maps", maps_.names()},
                 {"can_denoise", refiner_.can_denoise()},
                 {"denoise", wish_.denoises},
                 {"names", {{"scene", writable_.name_for_scene()}, {"picture", writable_.name_for_picture()}}},
                 {"saved", wish_.echo}});
}

void Session::run(const Observer& observer) {
    const auto close = [](Session* session) {
        session->inbox_.close();
        session->board_.close();
    };
    const std::unique_ptr<Session, decltype(close)> closer(this, close);
    const Observer of_page{.warn = [this](const std::string& warning) { note_warning(warning); },
                           .cancelled = observer.cancelled,
                           .building =
                               [&](const std::string& message) {
                                   observer.building(message);
                                   board_.post({{"busy", message}});
                               }};
    // Before the first picture, so that no edit waits for a compiler.
    if (options_.job.render.kernels != Kernels::special)
        warm_for(engine_, edited_.scene(), options_.job.render, of_page);
    grant(wish_, true);
    while (!observer.cancelled()) take_turn(of_page);
}

void Session::take_turn(const Observer& observer) {
    const bool has_new_files = watched_.have_changed();
    if (has_new_files) watched_.settle(observer);
    if (std::optional<Wish> wish = inbox_.take_wish(); wish || has_new_files)
        grant(wish.value_or(wish_), has_new_files);
    inbox_.run_tasks();
    if (const auto file = std::exchange(file_to_render_, std::nullopt)) {
        const std::string fault = fault_of([&] { render_to_file(*file, observer); });
        is_rendering_file_ = false;
        board_.post(fault.empty() ? Json{{"render", nullptr}} : Json{{"render", nullptr}, {"message", fault}});
    } else if (fault_.empty() && refiner_.has_work(wish_)) {
        fault_ = fault_of([&] { make_picture(observer); });
        if (!fault_.empty()) board_.post({{"error", fault_}, {"applied", wish_.number}, {"busy", ""}});
    } else {
        inbox_.wait(seconds_between_looks_at_files);
    }
}

void Session::note_warning(const std::string& warning) {
    if (warnings_.insert(warning).second) board_.post({{"warnings", warnings_}});
}

void Session::grant(Wish wish, bool has_new_files) {
    const bool has_new_edits = wish.echo.at("edits") != wish_.echo.at("edits");
    const bool was_faulty = !fault_.empty();
    wish_ = std::move(wish);
    fault_ = fault_of([&] {
        if (has_new_files || has_new_edits || was_faulty) {
            std::set<std::string> warnings;
            // Until it is replaced, the last one keeps its models and textures in memory.
            edited_ = EditedScene(options_.scene, options_.job, wish_.edits,
                                  [&](const std::string& text) { warnings.insert(text); });
            if (has_new_files) warnings_.clear();
            warnings_.merge(warnings);
            watched_.add_those_of(edited_.scene());
        }
        const std::shared_ptr<const Scene> fitted = edited_.fitted_to(wish_.room);
        const auto has_size_of = [&](const Film& film) {
            return film.width == fitted->film.width && film.height == fitted->film.height;
        };
        const bool keeps_light =
            !has_new_files && !was_faulty && refiner_.has_scene() && trace_alike(wish_, traced_wish_);
        // Glass shows the background as it will be developed, so there the film's settings bear on the light a little.
        const bool is_exact = !backdrop_gives_light(*fitted) || wish_.is_moving ||
                              wish_.echo.at("edits") == traced_wish_.echo.at("edits");
        if (!wish_.is_moving) post_description();
        if (keeps_light && picture_) post_picture();
        if (keeps_light && is_exact && has_size_of(refiner_.scene().film)) return;
        refiner_.restart(fitted, !edited_.light_groups().empty());
        traced_wish_ = wish_;
    });
    if (!fault_.empty())
        board_.post({{"error", fault_}, {"applied", wish_.number}, {"wish", wish_.echo}, {"busy", ""}});
}

void Session::make_picture(const Observer& observer) {
    Observer of_picture = observer;
    const bool is_first = refiner_.wants_first_picture();
    if (!is_first)
        of_picture.cancelled = [&] {
            return observer.cancelled() || inbox_.has_wish() || inbox_.has_tasks() || watched_.have_changed();
        };
    std::shared_ptr<const Refiner::Picture> picture = refiner_.next_picture(wish_, of_picture);
    if (!picture) return;
    {
        const std::scoped_lock lock(shown_mutex_);
        picture_ = std::move(picture);
    }
    const Stopwatch watch;
    post_picture();
    if (is_first) refiner_.learn_from_first(*picture_, watch.seconds());
}

void Session::post_picture() {
    const std::optional<DisplayImage> shown = show(engine_, writer_, picture_->image, edited_.scene().film, wish_);
    if (!shown) return;  // its layer is still to be traced
    {
        const std::scoped_lock lock(shown_mutex_);
        shown_wish_ = wish_;
    }
    board_.post({{"applied", wish_.number},
                 {"error", ""},
                 {"busy", ""},
                 {"picture",
                  {{"samples", picture_->samples},
                   {"denoised", picture_->is_denoised},
                   {"finished", refiner_.is_finished(wish_)}}}},
                encode_image(*shown, ImageFormat::png));
}

void Session::post_description() {
    Json groups = Json::array();
    for (const std::string& group : edited_.light_groups())
        groups.push_back({{"name", group}, {"is_kept", edited_.can_keep_gain(group)}});
    std::vector<std::string> words = options_.command;
    if (denoises() && !options_.job.render.denoise) words.emplace_back("--denoise");
    board_.post({{"scene", describe_scene(edited_.scene())},
                 {"described", wish_.number},
                 {"map", maps_.number_of(edited_.scene().environment)},
                 {"groups", groups},
                 {"layers", layers_to_show(edited_.light_groups())},
                 {"command", command_line(words, edited_.edits_with(wish_.gains))},
                 {"wish", wish_.echo},
                 {"warnings", warnings_}});
}

}  // namespace ibl::view
