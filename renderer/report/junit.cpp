#include <algorithm>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/version.hpp"
#include "report/batch_report.hpp"
#include "report/markup.hpp"

namespace ibl {
namespace {

/// An output that was not rendered again but was compared has been tested all the same.
bool is_untested(const JobResult& job) { return job.status == JobStatus::skipped && !job.comparison; }

std::string outcome(const JobResult& job) {
    const std::string message = escape_markup(job.message);
    if (is_untested(job)) return fmt::format(R"(<skipped message="{}"/>)", message);
    if (job.passed()) return message.empty() ? "" : fmt::format("<system-out>{}</system-out>", message);
    // Some CI servers show the attribute, and others the content.
    return fmt::format(R"(<{0} type="{1}" message="{2}">{2}</{0}>)",
                       job.status == JobStatus::differs ? "failure" : "error", to_string(job.status), message);
}

}  // namespace

void write_junit(const std::filesystem::path& path, const BatchReport& report) {
    const std::string totals =
        fmt::format(R"(name="ibl-render" tests="{}" failures="{}" errors="{}" time="{:.3f}")", report.jobs.size(),
                    report.count(JobStatus::differs), report.count(JobStatus::error), report.seconds);
    AtomicFile file(path);
    file.write(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="{1}">
    <properties>
      <property name="version" value="{2}"/>
      <property name="device" value="{3}"/>
    </properties>
)",
                           totals, std::ranges::count_if(report.jobs, is_untested), version(),
                           escape_markup(report.device)));
    for (const JobResult& job : report.jobs) {
        file.write(fmt::format("    <testcase classname=\"ibl-render\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                               escape_markup(job.name), job.seconds, outcome(job)));
    }
    file.write("  </testsuite>\n</testsuites>\n");
    file.commit();
}

}  // namespace ibl
