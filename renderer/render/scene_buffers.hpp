#pragma once

#include <vector>

#include "device/device.hpp"
#include "shared/buffers.h"

namespace ibl {

/// A member for each array of kernels/shared/buffers.h.
struct SceneBuffers {
#define IBL_AS_MEMBER(Element, name) Memory name;
    SCENE_BUFFERS(IBL_AS_MEMBER)
#undef IBL_AS_MEMBER
    Memory settings;
    Memory map;

    /// What a kernel's SCENE_PARAMETERS receive.
    std::vector<KernelArgument> arguments() const {
#define IBL_AS_ARGUMENT(Element, name) name,
        return {SCENE_BUFFERS(IBL_AS_ARGUMENT) settings, map};
#undef IBL_AS_ARGUMENT
    }
};

}  // namespace ibl
