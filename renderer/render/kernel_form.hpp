#pragma once

#include <string_view>

#include "device/device.hpp"
#include "ibl/observer.hpp"
#include "ibl/options.hpp"
#include "image/image.hpp"
#include "prepare/features.hpp"

namespace ibl {

/// That of any map but one which is too large for an image.
KernelForm usual_kernel_form(Device& device, const KernelFormRequest& request);

/// A map that is too large for an image goes into a buffer, with a warning if an image was asked for.
KernelForm choose_kernel_form(const DeviceInfo& device, const KernelFormRequest& request, const Image& map,
                              const WarningSink& warn);

/// `entry` is a file of kernels/entry.
Program tracer_program(std::string_view entry, const KernelForm& form, const Features& features,
                       KernelPurpose purpose = KernelPurpose::lighting);

/// How many work-items of a tracing kernel go in a group.
std::size_t tracer_group_size(const DeviceInfo& device, const Kernel& kernel);

}  // namespace ibl
