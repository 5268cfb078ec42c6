#pragma once

#include <algorithm>
#include <string>

#include "device/device_info.hpp"
#include "ibl/error.hpp"

/// What is most likely to blame when a driver fails, and what the user can do about it.
namespace ibl {

enum class DriverTask { start, compile, load_binary, first_launch };

struct DriverFault {
    std::string advice;
    bool lies_in_compiler = false;  ///< so that another form of the kernels may work
};

/// `device` is null while the drivers start.
DriverFault likely_fault(DriverTask task, const DeviceInfo* device);

/// Why no driver lists a device, as far as can be told, and what to do.
std::string no_device_advice();

/// A build that failed for no cause outside the driver's compiler.
class CompilerError : public DeviceError {
public:
    using DeviceError::DeviceError;

    /// The message with `advice` at the end of its first line, above the log.
    std::string with_advice(const std::string& advice) const {
        std::string message = what();
        return message.insert(std::min(message.find('\n'), message.size()), advice);
    }
};

}  // namespace ibl
