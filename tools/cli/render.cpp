#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/text.hpp"
#include "loader/file_kinds.hpp"

namespace ibl::cli {
namespace {

double samples_per_second(const RenderReport& report) {
    return static_cast<double>(report.width) * report.height * report.mean_samples / report.seconds.render;
}

Json as_json(const std::optional<Bounds>& bounds) {
    if (!bounds) return nullptr;
    return {{"min", {bounds->min.x, bounds->min.y, bounds->min.z}},
            {"max", {bounds->max.x, bounds->max.y, bounds->max.z}}};
}

Json as_json(const RenderReport& report, const std::vector<std::string>& outputs) {
    const Seconds& seconds = report.seconds;
    return {{"outputs", outputs},
            {"device", report.device},
            {"lanes", report.form.lanes},
            {"texture", to_string(report.form.storage)},
            {"width", report.width},
            {"height", report.height},
            {"samples", report.samples},
            {"mean_samples", report.mean_samples},
            {"biased", report.clamp || report.denoised},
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
    std::vector<std::filesystem::path> outputs = arguments.paths("output");
    const bool stands_in = kind_of_file(scene) == FileKind::model || kind_of_file(scene) == FileKind::map;
    if (outputs.empty()) outputs.push_back(scene.filename().replace_extension(stands_in ? ".render.exr" : ".exr"));

    const bool for_screens = !std::ranges::all_of(outputs, is_linear, output_format);
    const RenderReport report =
        render_to_files(scene, outputs, read_render_options(arguments, for_screens, console), console.observer());

    std::vector<std::string> names(outputs.size());
    std::ranges::transform(outputs, names.begin(), to_utf8);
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
            with_render_options(
                {{"o,output", "FILE", "An .exr, .hdr, .pfm, .png or .jpg to write (default: SCENE's name with .exr)"}}),
            run_render};
}

}  // namespace ibl::cli
