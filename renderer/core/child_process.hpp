#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

/// Work that is done by another process.
namespace ibl {

struct ChildOutcome {
    enum class Ending { done, failed, crashed, timed_out, not_started };

    Ending ending = Ending::done;
    std::string output;  ///< the result, or else what is known of the cause
};

/// Runs `work` in a copy of this process, so that its crash, its hang or its greed for more than `bytes` costs nothing
/// else. What it throws is a failure. Windows cannot copy a process, so there it runs in this one.
ChildOutcome run_apart(const std::function<std::string()>& work, double seconds, std::uint64_t bytes);

/// Runs a program from the PATH, without a shell, and waits for it. The output is all that it printed.
ChildOutcome run_program(std::vector<std::string> words);

}  // namespace ibl
