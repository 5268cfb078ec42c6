#pragma once

// Private to this folder: no other part of the library sees an OpenCL type.

#include <string_view>
#include <vector>

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120
#define CL_SILENCE_DEPRECATION  // Apple's framework would warn of every call
// On macOS this includes the framework's <OpenCL/opencl.h>, or Khronos' headers if they are installed.
#include <CL/opencl.hpp>

#include "device/device_info.hpp"

namespace ibl::opencl {

std::string_view status_name(cl_int status);

/// Throws a DeviceError that names the status and what was being done.
void check(cl_int status, std::string_view doing);

/// In the order of `list_devices`.
std::vector<cl::Device> all_devices();

DeviceInfo describe(const cl::Device& device, std::size_t index);

}  // namespace ibl::opencl
