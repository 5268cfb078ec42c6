#pragma once

#include "job/batch/plan.hpp"

namespace ibl {

/// Throws InputError if two jobs would write one file, or one would write into the golden folder or over a file that
/// any job reads. `also_read` are the files that no scene names.
void check_destinations(const std::vector<PlannedJob>& jobs, const BatchOptions& options,
                        const std::vector<std::filesystem::path>& also_read);

}  // namespace ibl
