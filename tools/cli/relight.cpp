#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

std::vector<LightGain> read_gains(const Arguments& arguments) {
    std::vector<LightGain> gains;
    for (const auto& [name, value] : arguments.in_order()) {
        if (name != "gain") continue;
        const std::size_t equals = value.rfind('=');
        if (equals == std::string::npos)
            throw InputError(fmt::format("--gain {}: expected NAME=FACTOR or NAME=COLOR, such as map=0.5", value));
        gains.push_back({value.substr(0, equals), value.substr(equals + 1)});
    }
    return gains;
}

ExitStatus run_relight(const Arguments& arguments, Console& console) {
    const std::filesystem::path render = arguments.files(1, 1, "one EXR with light groups").front();
    const auto outputs = arguments.paths("output");
    if (outputs.empty()) throw InputError("expected -o and the file to write; see --help");
    const std::vector<std::string> groups = renderer_for(arguments).relight(
        render, read_gains(arguments), outputs, read_options(saving_table(), arguments), console.observer().warn);
    console.say(fmt::format("{}: mixed from {}", to_utf8(outputs.front()), fmt::join(groups, ", ")));
    std::vector<std::string> names(outputs.size());
    std::ranges::transform(outputs, names.begin(), to_utf8);
    console.report({{"outputs", names}, {"groups", groups}});
    return ExitStatus::done;
}

}  // namespace

Command relight_command() {
    return {"relight", "RENDER --gain NAME=VALUE... -o OUT [OPTION]...", "Mix the lights of a render anew",
            options_of({{"o,output", "FILE", "An .exr, .hdr, .pfm, .png or .jpg to write"},
                        {"gain", "NAME=VALUE", "Multiply a light group by a factor or a colour (repeatable)"},
                        device_option()},
                       saving_table()),
            run_relight};
}

}  // namespace ibl::cli
