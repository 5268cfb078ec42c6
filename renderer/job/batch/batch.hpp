#pragma once

#include "ibl/batch.hpp"
#include "job/engine.hpp"

namespace ibl {

/// Renders every job and writes the reports. A job's failure is in its result; what is wrong with the batch as a whole
/// throws before any job starts.
BatchReport run_batch(Engine& engine, const BatchOptions& given, const Observer& observer, const JobSink& on_result);

}  // namespace ibl
