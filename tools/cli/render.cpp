#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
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

Json as_json(const RenderReport& report, const std::vector<std::string>& outputs) {
    const Seconds& seconds = report.seconds;
    return {{"outputs", outputs},
            {"device", report.device},
            {"lanes", report.lanes},
            {"texture", to_string(report.texture)},
            {"width", report.width},
            {"height", report.height},
            {"samples", report.samples},
            {"mean_samples", report.mean_samples},
            {"biased", report.clamp || report.denoised},
            {"caustics", report.caustics},
            {"denoised", report.denoised},
            {"bounds", as_json(report.bounds)},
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
    if (report.denoised) text += "; denoised";
    return text;
}

ExitStatus run_render(const Arguments& arguments, Console& console) {
    const std::filesystem::path scene = arguments.files(1, 1, "one scene, model or map").front();
    const RenderReport report = renderer_for(arguments).render_to_files(
        scene, arguments.paths("output"), read_options(job_table(), arguments), console.observer());

    std::vector<std::string> names(report.outputs.size());
    std::ranges::transform(report.outputs, names.begin(), to_utf8);
    console.say(
        fmt::format("{}: {} x {}, {} sample{}, {:.2f} s ({:.1f} million samples/s on {}); "
                    "luminance {:.4g} to {:.4g}, auto exposure {:+.2f} stops{}",
                    fmt::join(names, ", "), report.width, report.height, report.samples, report.samples == 1 ? "" : "s",
                    report.seconds.total, samples_per_second(report) / 1e6, report.device, report.exposure.min,
                    report.exposure.max, report.exposure.auto_stops, remarks(report)));
    console.report(as_json(report, names));
    return ExitStatus::done;
}

}  // namespace

Command render_command() {
    return {"render", "SCENE [-o OUT]... [OPTION]...", "Render a scene, a model, or the reference balls under a map",
            options_of(
                {{"o,output", "FILE", "An .exr, .hdr, .pfm, .png or .jpg to write (default: SCENE's name with .exr)"},
                 device_option()},
                job_table()),
            run_render};
}

}  // namespace ibl::cli
