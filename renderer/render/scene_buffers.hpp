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
    std::vector<Memory> further_texel_pages;
    Memory map;

    /// What a kernel's SCENE_PARAMETERS receive.
    std::vector<KernelArgument> arguments(const Memory& settings, bool with_pages) const {
#define IBL_AS_ARGUMENT(Element, name) name,
        std::vector<KernelArgument> all{SCENE_BUFFERS(IBL_AS_ARGUMENT)};
#undef IBL_AS_ARGUMENT
        if (with_pages) all.insert(all.end(), further_texel_pages.begin(), further_texel_pages.end());
        all.insert(all.end(), {settings, map});
        return all;
    }
};

}  // namespace ibl
