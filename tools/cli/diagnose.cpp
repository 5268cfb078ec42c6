#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/render_options.hpp"

namespace ibl::cli {
namespace {

OptionTable<DiagnoseOptions> diagnose_table() {
    return {
        {{"o,output", "FILE", "Draw the screenshot, our picture and the fitted one, to a .png or .jpg"},
         [](const Use& use, DiagnoseOptions& to) { to.picture = use.path(); }},
        {{"mask", "FILE", "Look only where this image is not black"},
         [](const Use& use, DiagnoseOptions& to) { to.mask = use.path(); }},
        {{"ignore-alpha", "", "Take the screenshot for opaque"},
         [](const Use&, DiagnoseOptions& to) { to.ignore_alpha = true; }},
        {{"ignore-profiles", "", "Take the stored values, whatever colour profile the screenshot has"},
         [](const Use&, DiagnoseOptions& to) { to.ignore_profiles = true; }},
    };
}

ExitStatus run_diagnose(const Arguments& arguments, Console& console) {
    const std::vector<std::filesystem::path> files = arguments.files(2, 2, "a screenshot and its scene");
    DiagnoseOptions options = read_options(diagnose_table(), arguments);
    options.job = read_options(job_table(), arguments);
    const Diagnosis diagnosis = renderer_for(arguments).diagnose(files[0], files[1], options, console.observer());
    console.say(diagnosis.message);
    for (const Cause& cause : diagnosis.causes) console.say(fmt::format("  {}: {}", cause.kind, cause.advice));
    if (!diagnosis.limits.empty()) console.say("These differences are no faults:");
    for (const Cause& limit : diagnosis.limits) console.say(fmt::format("  {}: {}", limit.kind, limit.advice));
    console.say(
        fmt::format("The mean FLIP error is {:.3f}, and {:.3f} after the fit.", diagnosis.before, diagnosis.after));
    console.report_text(json_of(diagnosis));
    return ExitStatus::done;
}

}  // namespace

Command diagnose_command() {
    return {"diagnose", "SCREENSHOT SCENE [OPTION]...", "Tell what an engine's screenshot of a scene does differently",
            options_of({device_option()}, diagnose_table(), job_table()), run_diagnose};
}

}  // namespace ibl::cli
