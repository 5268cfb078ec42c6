#pragma once

#include "analysis/compare.hpp"
#include "cli/arguments.hpp"

namespace ibl::cli {

/// `own` and then the options of every command that compares.
std::vector<Option> with_compare_options(std::vector<Option> own);

CompareOptions read_compare_options(const Arguments& arguments);

}  // namespace ibl::cli
