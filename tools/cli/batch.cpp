#include "job/batch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/compare_options.hpp"
#include "cli/render_options.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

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

BatchOptions read_batch_options(const Arguments& arguments, Console& console) {
    const auto output_folder = arguments.path("output");
    if (!output_folder) throw InputError("expected -o and the folder to write to; see --help");
    const std::string format = lower_case(arguments.text("format").value_or("exr"));
    const std::string extension = format.starts_with('.') ? format : fmt::format(".{}", format);
    const bool for_screens = !is_linear(output_format(path_from_utf8(fmt::format("--format {}", extension))));
    BatchOptions options{.inputs = arguments.files(1, std::numeric_limits<std::size_t>::max(), "scenes or folders"),
                         .output_folder = *output_folder,
                         .extension = extension,
                         .render = read_render_options(arguments, for_screens, console),
                         .environments = arguments.paths("environments"),
                         .turntable_frames = static_cast<int>(arguments.integer("turntable", 1, 9999).value_or(0)),
                         .shard = read_shard(arguments.text("shard").value_or("0/1")),
                         .skip_existing = arguments.has("skip-existing"),
                         .golden_folder = arguments.path("golden"),
                         .update_golden = arguments.has("update-golden"),
                         .compare = read_compare_options(arguments),
                         .html_report = arguments.path("report"),
                         .junit_report = arguments.path("junit")};
    if (const auto turn = arguments.choice("turn", {"objects", "camera", "environment"})) {
        if (options.turntable_frames == 0) throw InputError("--turn needs --turntable N");
        if (*turn != "objects") options.turned = *turn == "camera" ? Turned::camera : Turned::environment;
    }
    if (options.update_golden && !options.golden_folder) throw InputError("--update-golden needs --golden DIR");
    return options;
}

ExitStatus run_batch_command(const Arguments& arguments, Console& console) {
    const BatchReport report =
        run_batch(read_batch_options(arguments, console), console.observer(), [&](const JobResult& job) {
            console.say(fmt::format("{:8}{}", to_string(job.status), job.name));
            if (!job.passed()) console.complain(fmt::format("{}: {}", job.name, job.message));
        });
    console.say(fmt::format("{} passed, {} failed", report.jobs.size() - report.failed(), report.failed()));
    if (console.wants_json()) console.report(to_json(report));
    if (report.device_failed) return ExitStatus::device_failed;
    return report.failed() == 0 ? ExitStatus::done : ExitStatus::differs_or_failed;
}

}  // namespace

Command batch_command() {
    return {"batch", "SCENE_OR_FOLDER... -o DIR [OPTION]...",
            "Render many scenes in one process, and compare them with goldens",
            with_compare_options(with_render_options({
                {"o,output", "DIR", "FOLDER/a/b.json goes to DIR/a/b.exr"},
                {"format", "EXT", "exr (default), hdr, pfm, png or jpg", {"exr", "hdr", "pfm", "png", "jpg"}},
                {"golden", "DIR", "Compare each render with the EXR of its name there"},
                {"update-golden", "", "Write the goldens instead of comparing"},
                {"report", "FILE", "Write an HTML page; without goldens, a contact sheet"},
                {"junit", "FILE", "Write JUnit XML"},
                {"environments", "PATH", "A map or a folder of them: each scene under each (repeatable)"},
                {"turntable", "N", "N frames of one full turn"},
                {"turn", "WHAT", "objects (default), camera or environment", {"objects", "camera", "environment"}},
                {"shard", "I/N", "Only every Nth job, from the Ith, counted from 0"},
                {"skip-existing", "", "Do not render again what is up to date"},
            })),
            run_batch_command};
}

}  // namespace ibl::cli
