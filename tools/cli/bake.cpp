#include <limits>

#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

OptionTable<BakeOptions> bake_table() {
    return {
        {{"o,output", "DIR", "The folder to write to; several maps get a folder each in it"},
         [](const Use& use, BakeOptions& to) { to.output_folder = use.path(); }},
        {{"size", "N", "The side of the largest faces (default: 256)"},
         [](const Use& use, BakeOptions& to) { to.size = static_cast<int>(use.integer(1, 2048)); }},
        {{"levels", "N", "How many specular levels (default: down to 1 x 1)"},
         [](const Use& use, BakeOptions& to) { to.levels = static_cast<int>(use.integer(1, 16)); }},
        {{"format", "KIND", "ktx2 (default), or exr for a file for each face", {"ktx2", "exr"}},
         [](const Use& use, BakeOptions& to) {
             to.format = use.choice() == "exr" ? BakeFormat::exr : BakeFormat::ktx2;
         }},
        {{"rotation", "DEGREES", "Turn the map about +Y, as a scene does"},
         [](const Use& use, BakeOptions& to) { to.rotation = use.number(-1e9, 1e9); }},
        {{"layout",
          "NAME",
          "auto (default), blender, threejs, mitsuba, cross, mirror_ball or angular",
          {"auto", "blender", "threejs", "mitsuba", "cross", "mirror_ball", "angular"}},
         [](const Use& use, BakeOptions& to) { to.layout = use.choice(); }},
        {{"engine",
          "NAME",
          "Whose levels and own file to write: khronos (default), filament, threejs, threejs-cubeuv or babylon",
          {"khronos", "filament", "threejs", "threejs-cubeuv", "babylon"}},
         [](const Use& use, BakeOptions& to) { to.engine = use.choice(); }},
        {{"nonnegative", "", "Give the engine's file harmonics that never go negative"},
         [](const Use&, BakeOptions& to) { to.nonnegative = true; }},
        {{"preview", "FILE", "Draw balls lit by the bake above path traced ones, to a .png or .jpg"},
         [](const Use& use, BakeOptions& to) { to.preview = use.path(); }},
        {{"lanes", "N", "Force 1, 8 or 16 texels for each work-item", {"1", "8", "16"}},
         [](const Use& use, BakeOptions& to) { to.lanes = std::stoi(use.choice()); }},
    };
}

ExitStatus run_bake_command(const Arguments& arguments, Console& console) {
    BakeOptions options = read_options(bake_table(), arguments);
    options.maps = arguments.files(1, std::numeric_limits<std::size_t>::max(), "the maps to bake");
    if (!arguments.has("output")) throw InputError("expected -o and the folder to write to; see --help");
    const BakeReport report = renderer_for(arguments).bake(options, console.observer());

    console.say(fmt::format("{}: {} files, {} levels from {} x {}, {:.2f} s on {}", to_utf8(options.output_folder),
                            report.outputs.size(), report.levels.size(), options.size, options.size, report.seconds,
                            report.device));
    console.report_text(json_of(report));
    return ExitStatus::done;
}

}  // namespace

Command bake_command() {
    return {"bake", "MAP... -o DIR [OPTION]...",
            "Prefilter maps, presets or the light of scenes for a real-time engine",
            options_of({device_option()}, bake_table()), run_bake_command};
}

}  // namespace ibl::cli
