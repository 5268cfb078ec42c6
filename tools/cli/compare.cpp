#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/compare_options.hpp"

namespace ibl::cli {
namespace {

bool has_thresholds(const Arguments& arguments) {
    constexpr std::array names{"fail", "failrelative", "failpercent", "hardfail"};
    return std::ranges::any_of(names, [&](const char* name) { return arguments.has(name); });
}

ExitStatus run_compare(const Arguments& arguments, Console& console) {
    const std::vector<std::filesystem::path> files = arguments.files(2, 2, "an image and its golden");
    const Comparison comparison = compare_files(files[0], files[1], read_options(compare_files_table(), arguments),
                                                arguments.path("diff"), console.observer().warn);
    if (comparison.mode != CompareMode::threshold && has_thresholds(arguments)) {
        console.warn(
            fmt::format("{} mode uses no thresholds; add --mode threshold to apply them", to_string(comparison.mode)));
    }

    console.say(comparison.message);
    console.say(fmt::format("{} mode, RMS error {:.4g}, largest error {:.4g}", to_string(comparison.mode),
                            comparison.rmse, comparison.max_error));
    console.report(Json::parse(json_of(comparison)));
    return comparison.agree ? ExitStatus::done : ExitStatus::differs_or_failed;
}

}  // namespace

Command compare_command() {
    return {"compare", "IMAGE GOLDEN [OPTION]...", "Say whether two images agree, telling noise from change",
            options_of({{"diff", "FILE", "Draw where they differ, to a .png or .jpg"}}, compare_files_table()),
            run_compare};
}

}  // namespace ibl::cli
