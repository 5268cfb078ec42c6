#pragma once

#include <filesystem>
#include <optional>

#include "core/files.hpp"
#include "core/temporary.hpp"
#include "ibl/batch.hpp"
#include "report/job_pictures.hpp"

namespace ibl {

/// `write_html` for jobs that have goldens and end in the page's order. The page opens with the totals, so the jobs'
/// cards wait in files beside it, and nothing of their pictures stays in memory. Throws InputError.
class SpooledPage {
public:
    explicit SpooledPage(const std::filesystem::path& path);

    void add(JobResult job, const ShownPictures& pictures);
    void finish(const BatchReport& report);

private:
    std::filesystem::path path_;
    TemporaryFolder folder_;
    AtomicFile failed_;
    AtomicFile passed_;
};

}  // namespace ibl
