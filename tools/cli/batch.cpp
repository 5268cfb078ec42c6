#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/compare_options.hpp"
#include "cli/job_lines.hpp"
#include "cli/render_options.hpp"
#include "core/numbers.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

Shard read_shard(const std::string& text) {
    const std::size_t slash = text.find('/');
    const double index = parse_number(text.substr(0, slash)).value_or(-1);
    const double count = slash == std::string::npos ? 0 : parse_number(text.substr(slash + 1)).value_or(0);
    if (index < 0 || index >= count || count > 1e9 || index != std::floor(index) || count != std::floor(count)) {
        throw InputError(fmt::format("--shard {}: expected I/N with I from 0 to N-1, such as 0/4", text));
    }
    return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

void set_format(const Use& use, BatchOptions& to) {
    const std::string format = lower_case(use.text());
    to.extension = format.starts_with('.') ? format : fmt::format(".{}", format);
}

void set_turned(const Use& use, BatchOptions& to) {
    const std::string part = use.choice();
    if (!use.arguments.has("turntable")) throw InputError("--turn needs --turntable N");
    if (part != "objects") to.turned = part == "camera" ? TurntablePart::camera : TurntablePart::environment;
}

void set_frames(const Use& use, BatchOptions& to) {
    const std::string_view text = use.value;
    const auto first = parse_whole_text<int>(text.substr(0, text.find(':')));
    const auto last = parse_whole_text<int>(text.substr(text.find(':') + 1));
    if (!first || !last)
        throw InputError(fmt::format("--frames {}: expected FIRST:LAST, counted from 1, such as 1:24", text));
    to.frames = {*first, *last};
}

void add_variation(const Use& use, BatchOptions& to) {
    const std::size_t equals = use.value.find('=');
    if (equals == std::string::npos)
        throw InputError(
            fmt::format("--vary {}: expected PATH=LIST, such as objects.0.material.roughness=0:1:5", use.value));
    to.variations.push_back({use.value.substr(0, equals), use.value.substr(equals + 1)});
}

OptionTable<BatchOptions> batch_table() {
    return {
        {{"o,output", "DIR", "FOLDER/a/b.json goes to DIR/a/b.exr"},
         [](const Use& use, BatchOptions& to) { to.output_folder = use.path(); }},
        {{"format", "EXT", "exr (default), hdr, pfm, png or jpg", {"exr", "hdr", "pfm", "png", "jpg"}}, set_format},
        {{"golden", "DIR", "Compare each render with the EXR of its name there"},
         [](const Use& use, BatchOptions& to) { to.golden_folder = use.path(); }},
        {{"update-golden", "", "Write the goldens that are missing or differ"},
         [](const Use&, BatchOptions& to) { to.update_golden = true; }},
        {{"rewrite-golden", "", "Write all goldens, even those that pass"},
         [](const Use&, BatchOptions& to) { to.rewrite_golden = true; }},
        {{"report", "FILE", "Write an HTML page; without goldens, a contact sheet"},
         [](const Use& use, BatchOptions& to) { to.html_report = use.path(); }},
        {{"junit", "FILE", "Write JUnit XML"}, [](const Use& use, BatchOptions& to) { to.junit_report = use.path(); }},
        {{"environments", "PATH", "A map or a folder of them: each scene under each (repeatable)"},
         [](const Use& use, BatchOptions& to) { to.environments = use.arguments.paths(use.name); }},
        {{"vary", "PATH=LIST", "A job for each value of a JSON list, or of FROM:TO:COUNT (repeatable)"}, add_variation},
        {{"sheet", "FILE", "Write all jobs as one labelled .png or .jpg"},
         [](const Use& use, BatchOptions& to) { to.sheet = use.path(); }},
        {{"turntable", "N", "N frames of one full turn"},
         [](const Use& use, BatchOptions& to) { to.turntable_frames = static_cast<int>(use.integer(1, 9999)); }},
        {{"turn", "WHAT", "objects (default), camera or environment", {"objects", "camera", "environment"}},
         set_turned},
        {{"views", "N", "N cameras spread evenly round the objects, all at one distance"},
         [](const Use& use, BatchOptions& to) { to.views = static_cast<int>(use.integer(1, 9999)); }},
        {{"cameras", "FILE", "Write the cameras as NeRF's transforms.json"},
         [](const Use& use, BatchOptions& to) { to.cameras = use.path(); }},
        {{"fps", "N", "Frames a second, of --animation and of --video (default 24)"},
         [](const Use& use, BatchOptions& to) { to.fps = use.number(0.001, 1e4); }},
        {{"frames", "A:B", "Only frames A to B, counted from 1"}, set_frames},
        {{"video", "FILE", "Write the frames as an .mp4, .webm or .gif too, through ffmpeg"},
         [](const Use& use, BatchOptions& to) { to.video = use.path(); }},
        {{"shard", "I/N", "Only every Nth job, from the Ith, counted from 0"},
         [](const Use& use, BatchOptions& to) { to.shard = read_shard(use.text()); }},
        {{"skip-existing", "", "Do not render again what is up to date"},
         [](const Use&, BatchOptions& to) { to.skip_existing = true; }},
    };
}

BatchOptions read_batch_options(const Arguments& arguments) {
    if (!arguments.has("output")) throw InputError("expected -o and the folder to write to; see --help");
    BatchOptions options = read_options(batch_table(), arguments);
    options.inputs = arguments.files(1, std::numeric_limits<std::size_t>::max(), "scenes or folders");
    options.job = read_options(job_table(), arguments);
    // With --time, a clip gives one pose, unless frames are asked for.
    const bool asks_for_frames =
        !arguments.has("turntable") && (arguments.has("frames") || (arguments.has("fps") && !arguments.has("views")));
    options.plays_animation = asks_for_frames || (arguments.has("animation") && !arguments.has("time"));
    options.compare = read_options(compare_table(), arguments);
    return options;
}

ExitStatus run_batch_command(const Arguments& arguments, Console& console) {
    return conclude_jobs(
        renderer_for(arguments).batch(read_batch_options(arguments), console.observer(), job_printer(console)),
        console);
}

}  // namespace

Command batch_command() {
    return {"batch", "SCENE_OR_FOLDER... -o DIR [OPTION]...",
            "Render many scenes in one process, and compare them with goldens",
            options_of({device_option()}, batch_table(), job_table(), compare_table()), run_batch_command};
}

}  // namespace ibl::cli
