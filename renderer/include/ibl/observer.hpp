#pragma once

#include <functional>
#include <string>

namespace ibl {

/// Receives what a user should know but what does not stop the work. The library itself never prints.
using WarningSink = std::function<void(const std::string& message)>;

/// How a caller follows a long job.
struct Observer {
    WarningSink warn = [](const std::string&) {};
    std::function<void(double share_done)> progress = [](double) {};
    /// Asked between launches. Once it is true, the job stops and keeps what it has.
    std::function<bool()> cancelled = [] { return false; };
    /// Hears what is being built before a compiler runs, since that takes seconds.
    std::function<void(const std::string& message)> building = [](const std::string&) {};
};

}  // namespace ibl
