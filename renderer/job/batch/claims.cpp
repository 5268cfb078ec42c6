#include "job/batch/claims.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/output/outputs.hpp"
#include "loader/scene_loader.hpp"

namespace ibl {
namespace {

namespace fs = std::filesystem;

std::string job_called(const PlannedJob& job) {
    return to_utf8(job.scene_file) + (job.map_name.empty() ? "" : " under " + to_utf8(job.map_file));
}

/// Who will write each file.
class Claims {
public:
    void claim(const fs::path& file, const std::string& writer) {
        const auto [earlier, is_new] = writers_.emplace(file_identity(file), writer);
        if (!is_new) {
            throw InputError(fmt::format("{}: {} would write this file, which is also written by {}", to_utf8(file),
                                         writer, earlier->second));
        }
        std::error_code unknown;
        replaces_any_ |= fs::exists(file, unknown);
    }

    void spare(const fs::path& input, const std::string& of_whom = "") const {
        if (input.empty()) return;
        if (const auto found = writers_.find(file_identity(input)); found != writers_.end()) {
            throw InputError(fmt::format("{}: {} would write this file, which is an input{}", to_utf8(input),
                                         found->second, of_whom));
        }
    }

    bool replaces_any() const { return replaces_any_; }

private:
    std::map<std::string, std::string> writers_;
    bool replaces_any_ = false;
};

Claims claims_of(const std::vector<PlannedJob>& jobs, const BatchOptions& options) {
    Claims claims;
    const fs::path goldens = options.golden_folder ? resolved(*options.golden_folder) : fs::path();
    const auto claim_output = [&](const fs::path& path, const std::string& writer) {
        if (options.golden_folder && is_within(resolved(path), goldens)) {
            throw InputError(
                fmt::format("{}: this is in the golden folder, where only --update-golden may write", to_utf8(path)));
        }
        claims.claim(path, writer);
    };
    for (const PlannedJob& job : jobs) {
        for (const fs::path& output : outputs_of(job, options)) claim_output(output, job_called(job));
        if (options.update_golden) claims.claim(golden_of(job, options), job_called(job));
    }
    for (const PlannedJob& job : jobs) {
        claims.claim(partial_path(outputs_of(job, options).front()), "an interrupted " + job_called(job));
        if (job.checkpoint && jobs.size() > 1) claim_output(*job.checkpoint, "--checkpoint");
    }
    if (options.html_report) claim_output(*options.html_report, "--report");
    if (options.job.render.checkpoint) claim_output(*options.job.render.checkpoint, "--checkpoint");
    if (options.sheet) claim_output(*options.sheet, "--sheet");
    if (options.cameras) claim_output(*options.cameras, "--cameras");
    if (options.video) claim_output(*options.video, "--video");
    if (options.junit_report) claim_output(*options.junit_report, "--junit");
    return claims;
}

/// Jobs that differ only in their frame, their map or in numbers read the same models and textures.
std::string key_of_files(const PlannedJob& job) {
    std::string key = to_utf8(job.scene_file);
    for (const Override& value : job.varied) {
        if (value.value.find_first_not_of("0123456789+-.,e[] ") != std::string::npos) key += '\0' + value.value;
    }
    return key;
}

}  // namespace

void check_destinations(const std::vector<PlannedJob>& jobs, const BatchOptions& options,
                        const std::vector<fs::path>& also_read) {
    const Claims claims = claims_of(jobs, options);
    for (const fs::path& input : also_read) claims.spare(input);
    for (const PlannedJob& job : jobs) {
        claims.spare(job.scene_file);
        claims.spare(job.map_file);
        if (options.golden_folder && !options.update_golden) claims.spare(golden_of(job, options));
    }
    // Only a scene that has been read tells its files, so that is done only if there is something to lose.
    if (!claims.replaces_any()) return;
    std::set<std::string> seen;
    for (const PlannedJob& job : jobs) {
        if (!seen.insert(key_of_files(job)).second) continue;
        for (const fs::path& input :
             files_named_by(job.scene_file, overrides_of(job, options), options.job.allowed_folders))
            claims.spare(input, " of " + to_utf8(job.scene_file));
    }
}

}  // namespace ibl
