#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

double samples_per_second(const RenderReport& report) {
    return static_cast<double>(report.width) * report.height * report.mean_samples / report.seconds.render;
}

Json as_json(const std::optional<BoundingBox>& bounds) {
    if (!bounds) return nullptr;
    return {{"min", bounds->min}, {"max", bounds->max}};
}

std::vector<std::string> output_names(const RenderReport& report) {
    std::vector<std::string> names(report.outputs.size());
    std::ranges::transform(report.outputs, names.begin(), to_utf8);
    return names;
}

Json as_json(const RenderReport& report) {
    const Seconds& seconds = report.seconds;
    return {{"outputs", output_names(report)},
            {"device", report.device},
            {"lanes", report.lanes},
            {"texture", to_string(report.texture)},
            {"kernels", to_string(report.kernels)},
            {"width", report.width},
            {"height", report.height},
            {"samples", report.samples},
            {"mean_samples", report.mean_samples},
            {"biased", report.clamp || report.denoised},
            {"caustics", report.caustics},
            {"light_cut", report.light_cut ? Json(*report.light_cut) : Json()},
            {"denoised", report.denoised},
            {"bounds", as_json(report.bounds)},
            {"camera", Json::parse(json_of(report.camera))},
            {"luminance", {{"min", report.exposure.min}, {"max", report.exposure.max}}},
            {"exposure", {{"auto", report.exposure.auto_stops}, {"used", report.stops}}},
            {"seconds",
             {{"load", seconds.load},
              {"build", seconds.build},
              {"render", seconds.render},
              {"write", seconds.write},
              {"total", seconds.total}}}};
}

std::string remarks(const RenderReport& report) {
    std::string text;
    if (report.mean_samples < report.samples) text += fmt::format("; {:.1f} samples on average", report.mean_samples);
    if (report.clamp) text += fmt::format("; biased: samples are clamped to {:g}", *report.clamp);
    if (const double cut = report.light_cut.value_or(0); cut > 0.01)
        text += fmt::format("; render.max_bounces cuts about {:.0f} % of the light", 100 * cut);
    if (report.denoised) text += "; denoised";
    return text;
}

std::string summary_of(const RenderReport& report) {
    return fmt::format(
        "{}: {} x {}, {} sample{}, {:.2f} s ({:.1f} million samples/s on {}); "
        "luminance {:.4g} to {:.4g}, auto exposure {:+.2f} stops{}",
        fmt::join(output_names(report), ", "), report.width, report.height, report.samples,
        report.samples == 1 ? "" : "s", report.seconds.total, samples_per_second(report) / 1e6, report.device,
        report.exposure.min, report.exposure.max, report.exposure.auto_stops, remarks(report));
}

WatchEvents printed_events(Console& console) {
    return {[&](const RenderReport& report, bool is_final) {
                console.say(summary_of(report));
                Json event = as_json(report);
                event["final"] = is_final;
                console.report_event(event);
            },
            [&](const std::string& message) {
                console.report_event({{"error", message}});
                console.complain(message);
            }};
}

/// What --export and --save-map ask for. Returns the files' names.
std::vector<std::string> write_for_engines(const std::filesystem::path& scene, const JobOptions& options,
                                           const Arguments& arguments, Console& console) {
    const auto map = arguments.path("save-map");
    if (map && std::ranges::count(arguments.paths("output"), resolved(*map), resolved) > 0)
        throw InputError(fmt::format("{}: this is both an output and the map to save", to_utf8(*map)));
    std::vector<std::string> written;
    if (const auto model = arguments.path("export")) {
        export_scene(scene, *model, options, console.observer().warn);
        console.say(fmt::format("{}: the scene's objects and camera", written.emplace_back(to_utf8(*model))));
    }
    if (map) {
        save_map(scene, *map, options, console.observer().warn);
        console.say(fmt::format("{}: the scene's map", written.emplace_back(to_utf8(*map))));
    }
    return written;
}

ExitStatus run_render(const Arguments& arguments, Console& console) {
    const std::filesystem::path scene = arguments.files(1, 1, "one scene, model or map").front();
    const JobOptions options = read_options(job_table(), arguments);
    if (arguments.has("print-scene")) {
        console.print_json(printed_scene(scene, options, console.observer().warn));
        return ExitStatus::done;
    }
    const std::vector<std::string> written = write_for_engines(scene, options, arguments, console);
    if (!written.empty() && !arguments.has("output") && !arguments.has("watch")) {
        console.report({{"outputs", written}});
        return ExitStatus::done;
    }
    if (arguments.has("watch")) {
        console.say("Watching; Ctrl-C ends it.");
        renderer_for(arguments).watch(scene, arguments.paths("output"), options, console.observer(),
                                      printed_events(console));
    }
    const RenderReport report =
        renderer_for(arguments).render_to_files(scene, arguments.paths("output"), options, console.observer());
    console.say(summary_of(report));
    console.report(as_json(report));
    return ExitStatus::done;
}

}  // namespace

Command render_command() {
    return {"render", "SCENE [-o OUT]... [OPTION]...", "Render a scene, a model, or the reference balls under a map",
            options_of(
                {{"o,output", "FILE", "An .exr, .hdr, .pfm, .png or .jpg to write (default: SCENE's name with .exr)"},
                 {"watch", "", "Render again whenever the scene or one of its files changes"},
                 {"print-scene", "", "Print the scene with all overrides applied, and do not render"},
                 {"save-map", "FILE", "Write the map with its panels and rotation; without -o, do not render"},
                 {"export", "FILE", "Write the objects, materials and camera as a .glb; without -o, do not render"},
                 device_option()},
                job_table()),
            run_render};
}

}  // namespace ibl::cli
