#include <limits>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

void set_exposure(const Use& use, SaveOptions& to) {
    to.auto_exposure = lower_case(use.text()) == "auto";
    if (!to.auto_exposure) to.exposure = use.number(-limits::stops, limits::stops);
}

OptionTable<SaveOptions> merge_table() {
    return {
        {{"half", "", "Write 16-bit EXR"}, [](const Use&, SaveOptions& to) { to.precision = Precision::half; }},
        {{"exposure", "STOPS", "For PNG and JPEG: multiply by 2^STOPS, or auto", {"auto"}}, set_exposure},
        {tonemap_option(), [](const Use& use, SaveOptions& to) { to.tonemap = use.choice(); }},
    };
}

ExitStatus run_merge(const Arguments& arguments, Console& console) {
    const auto parts = arguments.files(1, std::numeric_limits<std::size_t>::max(), "the parts to merge");
    const auto outputs = arguments.paths("output");
    if (outputs.empty()) throw InputError("expected -o and the file to write; see --help");
    const MergeReport whole = renderer_for(arguments).merge_to_files(
        parts, outputs, read_options(merge_table(), arguments), console.observer().warn);

    console.say(fmt::format("{}: {} samples ({}) from {} parts", to_utf8(outputs.front()), whole.samples,
                            whole.sample_ranges, parts.size()));
    console.report({{"width", whole.width},
                    {"height", whole.height},
                    {"samples", whole.samples},
                    {"sample_ranges", whole.sample_ranges}});
    return ExitStatus::done;
}

}  // namespace

Command merge_command() {
    return {"merge", "PART... -o OUT [OPTION]...", "Join renders of separate sample ranges",
            options_of({{"o,output", "FILE", "An .exr, .hdr, .pfm, .png or .jpg to write"}, device_option()},
                       merge_table()),
            run_merge};
}

}  // namespace ibl::cli
