#pragma once

#include "cli/option_table.hpp"
#include "ibl/compare.hpp"

namespace ibl::cli {

/// The options of every command that compares.
OptionTable<CompareOptions> compare_table();

/// With --exposure and --tonemap, which `batch` has for its outputs.
OptionTable<CompareOptions> compare_files_table();

}  // namespace ibl::cli
