#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/compare_options.hpp"
#include "cli/job_lines.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "ibl/folders.hpp"

namespace ibl::cli {
namespace {

bool has_thresholds(const Arguments& arguments) {
    constexpr std::array names{"fail", "failrelative", "failpercent", "hardfail"};
    return std::ranges::any_of(names, [&](const char* name) { return arguments.has(name); });
}

void warn_of_unused_thresholds(CompareMode mode, const Arguments& arguments, Console& console) {
    if (mode == CompareMode::threshold || !has_thresholds(arguments)) return;
    console.warn(fmt::format("{} mode uses no thresholds; add --mode threshold to apply them", to_string(mode)));
}

bool names_folder(const std::filesystem::path& path) {
    std::error_code missing;
    return std::filesystem::is_directory(path, missing);
}

ExitStatus run_on_folders(const std::vector<std::filesystem::path>& folders, const Arguments& arguments,
                          Console& console) {
    const FolderOptions options{.compare = read_options(compare_files_table(), arguments),
                                .difference_folder = arguments.path("diff"),
                                .html_report = arguments.path("report"),
                                .junit_report = arguments.path("junit")};
    const BatchReport report =
        compare_folders(folders[0], folders[1], options, console.observer(), job_printer(console));
    std::set<CompareMode> modes;
    for (const JobResult& job : report.jobs) {
        if (job.comparison) modes.insert(job.comparison->mode);
    }
    for (const CompareMode mode : modes) warn_of_unused_thresholds(mode, arguments, console);
    return conclude_jobs(report, console);
}

ExitStatus run_compare(const Arguments& arguments, Console& console) {
    const std::vector<std::filesystem::path> files = arguments.files(2, 2, "an image and its golden, or two folders");
    if (std::ranges::any_of(files, names_folder)) return run_on_folders(files, arguments, console);
    for (const char* report : {"report", "junit"}) {
        if (arguments.has(report))
            throw InputError(fmt::format("--{} needs two folders, and {} is none", report, to_utf8(files[0])));
    }
    const Comparison comparison = compare_files(files[0], files[1], read_options(compare_files_table(), arguments),
                                                arguments.path("diff"), console.observer().warn);
    warn_of_unused_thresholds(comparison.mode, arguments, console);

    console.say(comparison.message);
    console.say(fmt::format("{} mode, RMS error {:.4g}, largest error {:.4g}", to_string(comparison.mode),
                            comparison.rmse, comparison.max_error));
    console.report(Json::parse(json_of(comparison)));
    return comparison.agree ? ExitStatus::done : ExitStatus::differs_or_failed;
}

}  // namespace

Command compare_command() {
    return {"compare", "IMAGE_OR_FOLDER GOLDEN [OPTION]...",
            "Say whether two images or folders agree, telling noise from change",
            options_of({{"diff", "FILE", "Draw where they differ, to a .png or .jpg; for folders, into a folder"},
                        {"report", "FILE", "For folders: write an HTML page"},
                        {"junit", "FILE", "For folders: write JUnit XML"}},
                       compare_files_table()),
            run_compare};
}

}  // namespace ibl::cli
