#pragma once

#include <stdexcept>

#include "ibl/export.hpp"

namespace ibl {

/// Everything that the library throws, but for std::bad_alloc. The message is ready to be shown to a user.
/// Names in it are as they were given, control characters included.
class IBL_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Bad usage, or a file that cannot be read, understood or written. Names the file, the place and the cause.
class IBL_API InputError : public Error {
public:
    using Error::Error;
};

/// There is no usable OpenCL device, or it failed.
class IBL_API DeviceError : public Error {
public:
    using Error::Error;
};

/// The caller cancelled the job. The message says what was saved.
class IBL_API Interrupted : public Error {
public:
    using Error::Error;
};

}  // namespace ibl
