#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/numbers.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

MergeReport save_checkpoint(const Arguments& arguments, const std::vector<std::filesystem::path>& outputs,
                            const WarningSink& warn) {
    const std::string size = lower_case(arguments.text("size").value());
    const std::size_t times = std::min(size.find('x'), size.size());
    const std::optional<int> width = parse_whole_text<int>(size.substr(0, times));
    const std::optional<int> height = parse_whole_text<int>(size.substr(std::min(times + 1, size.size())));
    if (!width || !height) throw InputError(fmt::format("--size {}: expected WIDTHxHEIGHT, such as 1920x1080", size));
    return renderer_for(arguments).checkpoint_to_files(arguments.files(1, 1, "one checkpoint with --size").front(),
                                                       *width, *height, outputs,
                                                       read_options(saving_table(), arguments), warn);
}

ExitStatus run_merge(const Arguments& arguments, Console& console) {
    const auto parts = arguments.files(1, std::numeric_limits<std::size_t>::max(), "the parts to merge");
    const auto outputs = arguments.paths("output");
    if (outputs.empty()) throw InputError("expected -o and the file to write; see --help");
    const MergeReport whole =
        arguments.has("size") ? save_checkpoint(arguments, outputs, console.observer().warn)
                              : renderer_for(arguments).merge_to_files(
                                    parts, outputs, read_options(saving_table(), arguments), console.observer().warn);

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
            options_of({{"o,output", "FILE", "An .exr, .hdr, .pfm, .png or .jpg to write"},
                        {"size", "WxH", "Save the picture in a checkpoint, which has this size"},
                        device_option()},
                       saving_table()),
            run_merge};
}

}  // namespace ibl::cli
