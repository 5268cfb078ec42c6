#include "job/team/shared_render.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/layer_table.hpp"
#include "core/stopwatch.hpp"
#include "image/light_layers.hpp"
#include "image/lobe_layers.hpp"
#include "job/merge/merge.hpp"
#include "job/shot/finishing.hpp"
#include "job/team/team.hpp"

namespace ibl {
namespace {

/// Each piece pays for its own surveys and learning. So equal devices get one each, and others enough to even out.
std::vector<SampleRange> pieces_of(const SampleRange& whole, Engine& lead) {
    const std::vector<Engine*> members = lead.team();
    const std::vector<DeviceInfo> devices = list_devices();
    std::set<std::string> names;
    for (const Engine* member : members) names.insert(choose_device(devices, member->device_spec()).name);
    const auto count = static_cast<unsigned>(members.size() * (names.size() == 1 ? 1 : 4));
    constexpr unsigned step = kernel::SAMPLE_GROUPS;
    const unsigned length = (whole.count() + count * step - 1) / (count * step) * step;
    std::vector<SampleRange> pieces;
    for (unsigned first = whole.first; first < whole.end; first += length)
        pieces.push_back({first, std::min(first + length, whole.end)});
    return pieces;
}

/// Only what the film gives. The rest is added once, to the whole.
RenderOptions options_of_piece(RenderOptions options, const SampleRange& piece) {
    const bool sorts_lobes = wants_layers_of(LayerSource::lobes, options);
    for (const LayerRow& row : layer_table) {
        if (row.source != LayerSource::film) row.flag(options) = row.source == LayerSource::lobes && sorts_lobes;
    }
    options.denoise = false;
    options.range = piece;
    return options;
}

Rendered joined(std::vector<Rendered> parts, const RenderOptions& options) {
    if (const auto cut = std::ranges::find(parts, true, &Rendered::interrupted); cut != parts.end())
        return std::move(*cut);
    Rendered whole{.facts = parts.front().facts};
    whole.facts.samples = 0;
    std::vector<Image> images;
    std::set<std::string> devices;
    for (Rendered& part : parts) {
        whole.facts.samples += part.facts.samples;
        whole.facts.seconds.build = std::max(whole.facts.seconds.build, part.facts.seconds.build);
        devices.insert(part.facts.device);
        images.push_back(std::move(part.image));
    }
    whole.facts.mean_samples = whole.facts.samples;
    whole.facts.device = fmt::format("{}", fmt::join(devices, ", "));
    whole.image = merge_renders(std::move(images));
    if (!options.range)
        std::erase_if(whole.image.layers, [](const Layer& layer) { return layer.name.starts_with("group"); });
    return whole;
}

/// `engine` has traced a piece, so its stage holds the scene.
void finish_whole(Engine& engine, const Scene& scene, const RenderOptions& options, Rendered& whole,
                  const Observer& observer) {
    whole.interrupted = !add_layers_and_denoise(engine, engine.stage(), scene, options, false, whole, observer);
    fit_light_layers(whole.image);
    fit_lobe_layers(whole.image);
    finish_lobe_layers(options, whole.image);
    Provenance made = read_provenance(whole.image).value();
    whole.facts.denoised = made.denoised = options.denoise && !whole.interrupted && whole.denoiser_fault.empty();
    record_provenance(made, whole.image);
}

}  // namespace

SharedRender render_together(Engine& lead, const Scene& scene, const RenderOptions& options, const Observer& observer) {
    const Stopwatch watch;
    const auto samples = static_cast<unsigned>(scene.render.samples);
    const SampleRange range = options.range.value_or(SampleRange{0, samples});
    const bool is_indivisible = options.noise || options.time_limit || options.checkpoint || options.region;
    if (is_indivisible)
        observer.warn("with --noise, --time-limit, --checkpoint or --region, one device renders the picture");
    const std::vector<SampleRange> pieces =
        is_indivisible || scene.render.integrator == Integrator::raycast || range.end > samples
            ? std::vector{range}
            : pieces_of(range, lead);

    Team team(lead, pieces.size(), observer);
    std::vector<Rendered> parts(pieces.size());
    std::vector<Engine*> makers(pieces.size());
    std::set<std::string> warned;
    team.run([&](Engine& member) {
        while (const std::optional<std::size_t> task = team.take(member)) {
            Observer own = team.observer_for(*task);
            own.warn = [&](const std::string& message) {
                team.alone([&] {
                    if (warned.insert(message).second) observer.warn(message);
                });
            };
            Shot shot(scene, member.map_for(scene.environment, options, own.warn));
            shot.reports_light_cut = *task == 0;
            parts[*task] =
                render_shot(member, shot, pieces.size() == 1 ? options : options_of_piece(options, pieces[*task]), own);
            makers[*task] = &member;
            team.finish(*task);
        }
    });
    // Whoever finished last cannot have failed.
    Engine& survivor = **std::ranges::find_first_of(makers, team.members());
    if (pieces.size() == 1) return {std::move(parts.front()), &survivor};
    Rendered whole = joined(std::move(parts), options);
    if (!whole.interrupted) finish_whole(survivor, scene, options, whole, observer);
    Seconds& seconds = whole.facts.seconds;
    seconds.total = watch.seconds();
    seconds.render = seconds.total - seconds.load - seconds.build;
    return {std::move(whole), &survivor};
}

}  // namespace ibl
