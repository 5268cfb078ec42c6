// Which build of which file of kernels/entry does each kind of tracing.
#pragma once

#include <vector>

#include "render/kernel_form.hpp"

namespace ibl {

Program path_program(const KernelForm& form, const Features& features);

/// `task` is one of those in kernels/shared/caustics.h. Compact code has all of them in one program.
Program caustic_program(const KernelForm& form, const Features& features, int task);

Program first_surfaces_program(const KernelForm& form, const Features& features);
Program raycast_program(const KernelForm& form, const Features& features);
Program small_program();

}  // namespace ibl
