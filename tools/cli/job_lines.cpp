#include "cli/job_lines.hpp"

#include <fmt/format.h>

namespace ibl::cli {

JobSink job_printer(Console& console) {
    return [&console](const JobResult& job) {
        const std::string remark = job.wrote_golden ? "golden written" : job.blank;
        console.say(
            fmt::format("{:8}{}{}", to_string(job.status), job.name, remark.empty() ? "" : " (" + remark + ")"));
        if (!job.passed()) console.complain(fmt::format("{}: {}", job.name, job.message));
    };
}

ExitStatus conclude_jobs(const BatchReport& report, Console& console) {
    console.say(fmt::format("{} passed, {} failed", report.jobs.size() - report.failed(), report.failed()));
    if (console.wants_json()) console.report_text(json_of(report));
    if (report.device_failed) return ExitStatus::device_failed;
    return report.failed() == 0 ? ExitStatus::done : ExitStatus::differs_or_failed;
}

}  // namespace ibl::cli
