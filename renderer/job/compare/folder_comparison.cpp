#include "job/compare/folder_comparison.hpp"

#include <new>
#include <utility>

#include <fmt/format.h>

#include "compare/development.hpp"
#include "compare/mask.hpp"
#include "core/files.hpp"
#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "job/compare/folder_pairs.hpp"
#include "job/output/saving.hpp"
#include "loader/file_kinds.hpp"
#include "post/display.hpp"
#include "report/batch_report.hpp"
#include "report/shown_images.hpp"
#include "report/spooled_page.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

void check_is_folder(const fs::path& folder) {
    std::error_code error;
    const fs::file_status status = fs::status(folder, error);
    if (fs::is_directory(status)) return;
    if (fs::exists(status))
        throw InputError(fmt::format("{}: this is a file; compare two images or two folders", to_utf8(folder)));
    const bool is_missing = status.type() == fs::file_type::not_found;
    throw InputError(fmt::format("{}: {}", to_utf8(folder), is_missing ? "there is no such folder" : error.message()));
}

void check_difference_folder(const fs::path& differences, const fs::path& folder, const fs::path& golden_folder) {
    if (kind_of_file(differences) == FileKind::map)
        throw InputError(fmt::format("--diff {}: for two folders, --diff names a folder", to_utf8(differences)));
    const fs::path real = resolved(differences);
    const fs::path images = resolved(folder);
    const fs::path goldens = resolved(golden_folder);
    // The images' folder may itself lie in the goldens'.
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    const bool is_with_images = is_within(real, images) && !is_within(goldens, images);
    if (is_within(real, goldens) && !is_with_images) {
        throw InputError(fmt::format("--diff {}: this is in the golden folder, where its pictures would become goldens",
                                     to_utf8(differences)));
    }
}

/// So that a mistake in them is one error, and not one for each pair.
void check_compare_options(const CompareOptions& options) {
    check_exposure(options.exposure.value_or(0));
    if (options.tonemap) tonemap_called(*options.tonemap);
    if (options.mask) read_mask(*options.mask);
}

void add_fault(JobResult& result, const std::string& cause) {
    const bool has_others = result.status == JobStatus::error;
    result.message = has_others ? fmt::format("{}; {}", result.message, cause) : cause;
    result.status = JobStatus::error;
}

/// A failure is the job's, and ends nothing else.
template <class Step>
void attempt_for(JobResult& result, const Step& step) {
    try {
        step();
    } catch (const std::bad_alloc&) {
        add_fault(result, not_enough_memory("comparing this pair"));
    } catch (const std::exception& error) {
        add_fault(result, error.what());
    }
}

/// Holds the pixels of one pair at a time.
struct PairJudge {
    const fs::path& folder;
    const fs::path& golden_folder;
    const FolderOptions& options;
    const WarningSink& warn;
    bool has_developed = false;  ///< some pair was a linear image and a PNG or JPEG

    /// `shown` gets the page's pictures, if there is to be a page.
    JobResult judge(const FolderPair& pair, ShownPictures& shown) {
        const Stopwatch watch;
        JobResult result{.name = pair.name, .scene = pair.name};
        if (!pair.image.empty()) result.output = folder / path_from_utf8(pair.image);
        if (!pair.fault.empty()) add_fault(result, pair.fault);
        std::optional<Image> image;
        std::optional<Image> golden;
        auto reading = std::async(thread_if_possible, [&] { return read(golden_folder, pair.golden); });
        attempt_for(result, [&] { image = read(folder, pair.image); });
        attempt_for(result, [&] { golden = reading.get(); });
        attempt_for(result, [&] {
            if (image && golden) shown.difference = compare_pair(pair, *image, *golden, result);
        });
        if (is_unchanged(result)) golden.reset();
        attempt_for(result, [&] {
            if (options.html_report) show_images(image, golden, options.compare, shown);
        });
        result.seconds = watch.seconds();
        return result;
    }

    std::optional<Image> read(const fs::path& root, const std::string& file) const {
        if (file.empty()) return std::nullopt;
        return read_image(root / path_from_utf8(file), ImageContent::as_stored, warn);
    }

    /// So is most of a large folder, and there one picture says as much as three.
    static bool is_unchanged(const JobResult& job) {
        return job.passed() && job.comparison && job.comparison->max_error == 0;
    }

    /// Gives the difference if the page is to show it.
    std::optional<DisplayImage> compare_pair(const FolderPair& pair, const Image& image, const Image& golden,
                                             JobResult& result) {
        has_developed |= image.from_integers != golden.from_integers;
        const Comparison& found = result.comparison.emplace(compare_images(image, golden, options.compare));
        result.status = found.agree ? JobStatus::ok : JobStatus::differs;
        result.message = found.message;
        const bool is_for_page = options.html_report && !is_unchanged(result);
        if (!is_for_page && !options.difference_folder) return std::nullopt;
        DisplayImage difference = draw_difference(image, golden, options.compare, found);
        if (options.difference_folder) write_image(difference_of(pair, *options.difference_folder), difference);
        return is_for_page ? std::optional(std::move(difference)) : std::nullopt;
    }
};

}  // namespace

BatchReport run_folder_comparison(const fs::path& folder, const fs::path& golden_folder, const FolderOptions& options,
                                  const Observer& observer, const JobSink& on_result) {
    const Stopwatch total;
    check_is_folder(folder);
    check_is_folder(golden_folder);
    check_compare_options(options.compare);
    if (options.difference_folder) check_difference_folder(*options.difference_folder, folder, golden_folder);
    const std::vector<FolderPair> pairs = pair_folders(folder, golden_folder, options);
    if (options.html_report) check_writable(*options.html_report);
    if (options.junit_report) check_writable(*options.junit_report);
    if (options.difference_folder) check_writable(*options.difference_folder / ".ibl-probe");

    std::optional<SpooledPage> page;
    if (options.html_report) page.emplace(*options.html_report);
    PairJudge judge{folder, golden_folder, options, observer.warn};
    BatchReport report{.has_goldens = true};
    report.jobs.reserve(pairs.size());
    for (const FolderPair& pair : pairs) {
        if (observer.cancelled())
            throw Interrupted(fmt::format("interrupted after {} of {} pairs", report.jobs.size(), pairs.size()));
        ShownPictures shown;
        const JobResult& job = report.jobs.emplace_back(judge.judge(pair, shown));
        if (page) page->add(job, shown);
        on_result(job);
        observer.progress(static_cast<double>(report.jobs.size()) / static_cast<double>(pairs.size()));
    }
    if (asks_to_develop(options.compare) && !judge.has_developed) observer.warn(std::string(idle_development_warning));

    report.seconds = total.seconds();
    Saving saving;
    if (const auto& file = options.junit_report) saving.attempt(*file, [&] { write_junit(*file, report); });
    if (const auto& file = options.html_report) saving.attempt(*file, [&] { page.value().finish(report); });
    saving.finish();
    return report;
}

}  // namespace ibl
