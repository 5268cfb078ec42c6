#pragma once

#include <string>

/// What keeps a driver going, and what to say when it fails for a cause outside it. PoCL lists no device if it cannot
/// make its cache, and crashes on a damaged entry or when it is refused memory.
namespace ibl {

/// For a program's start, before any thread. Points PoCL to a temporary folder if its own cache cannot be written.
void give_driver_a_cache();

/// Likewise. PoCL would compile each kernel for any size of group, and at its launch again for the size in use.
void have_driver_compile_once();

/// Whether this process was forked from one that had started the drivers, and so lacks their threads.
bool drivers_are_inherited();

/// For before a call to a driver. Throws DeviceError if that would hang for this cause.
void claim_drivers();

/// PoCL aborts as it starts with too little memory. Throws DeviceError instead.
void require_room_for_driver();

/// Likewise for the stacks of its threads, once it is loaded. It has taken over SIGABRT by then, so no handler can
/// help.
void require_room_for_driver_threads();

/// Why no driver lists a device, as far as can be told, and what to do.
std::string no_device_advice();

/// What to try when a driver cannot build or start kernels.
std::string failed_build_advice();

/// From now on, a crash during a DriverAtWork prints these and ends the program with `status`.
void report_driver_crashes(std::string to_output, std::string to_error, int status);

/// Marks the time in which a driver starts, compiles or reads its cache. It does nothing until the call above.
class DriverAtWork {
public:
    DriverAtWork();
    ~DriverAtWork();
    DriverAtWork(const DriverAtWork&) = delete;
    DriverAtWork& operator=(const DriverAtWork&) = delete;
};

/// An exception from a driver's compiler leaves its locks held, so that cleaning up would hang. It counts as a crash.
template <class Call>
auto in_driver(const Call& call) noexcept {
    const DriverAtWork at_work;
    return call();
}

}  // namespace ibl
