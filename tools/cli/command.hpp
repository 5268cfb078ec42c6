#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/console.hpp"

namespace ibl::cli {

enum class ExitStatus { done = 0, differs_or_failed = 1, bad_input = 2, device_failed = 3, interrupted = 130 };

struct Command {
    std::string name;
    std::string usage;  ///< what follows the name
    std::string summary;
    std::vector<Option> options;  ///< beside those that every command has
    ExitStatus (*run)(const Arguments& arguments, Console& console) = nullptr;
};

Command render_command();
Command view_command();
Command batch_command();
Command compare_command();
Command diagnose_command();
Command inspect_command();
Command bake_command();
Command merge_command();
Command relight_command();
Command materials_command();
Command devices_command();
Command selftest_command();
Command warm_command();

}  // namespace ibl::cli
