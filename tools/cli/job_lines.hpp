#pragma once

#include "cli/command.hpp"
#include "ibl/batch.hpp"

// How `batch` and `compare` tell of many jobs.
namespace ibl::cli {

JobSink job_printer(Console& console);

/// Prints the totals or the JSON, and gives the exit status.
ExitStatus conclude_jobs(const BatchReport& report, Console& console);

}  // namespace ibl::cli
