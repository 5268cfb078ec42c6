#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/driver_faults.hpp"

/// A driver's compiler runs in our process, and nothing in the process can be trusted once it has crashed. So all that
/// is to happen then is prepared beforehand. Windows is left to report a crash itself.
namespace ibl {

/// The variable of the environment in which a restarted program finds its note.
constexpr const char* restart_note_variable = "IBL_RESTART_NOTE";

/// From now on, a crash in a driver is named on standard error and leaves what the CrashPlan says. The signal then
/// takes its course.
void watch_for_driver_crashes();

struct LastWords {
    std::string to_output;
    std::string to_error;
};

/// Instead, the program starts anew with `words` where the CrashPlan allows, or else says this and ends with `status`.
/// A library must do neither to its host.
void survive_driver_crashes(std::vector<std::string> words, std::function<LastWords(const std::string& message)> say,
                            int status);

/// For as long as it lives, what follows if this thread's work crashes a driver's compiler.
class CrashPlan {
public:
    struct Steps {
        std::optional<std::filesystem::path> file;  ///< gets `content`
        std::string content;
        std::optional<std::string> restart_note;  ///< without one, the program does not restart
        std::string advice;                       ///< ends the message
    };

    explicit CrashPlan(Steps steps);
    ~CrashPlan();
    CrashPlan(const CrashPlan&) = delete;
    CrashPlan& operator=(const CrashPlan&) = delete;

private:
    Steps steps_;
    const Steps* outer_;
};

/// Marks the time in which a driver starts, compiles or reads its cache.
class DriverAtWork {
public:
    DriverAtWork(DriverTask task, const DeviceInfo* device);
    ~DriverAtWork();
    DriverAtWork(const DriverAtWork&) = delete;
    DriverAtWork& operator=(const DriverAtWork&) = delete;

    struct Response;

private:
    std::unique_ptr<Response> response_;
};

/// An exception from a driver's compiler leaves its locks held, so that cleaning up would hang. It counts as a crash.
template <class Call>
auto in_driver(DriverTask task, const DeviceInfo* device, const Call& call) {
    const DriverAtWork at_work(task, device);
    return [&]() noexcept { return call(); }();
}

}  // namespace ibl
