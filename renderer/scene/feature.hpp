#pragma once

#include "shared/features.h"

namespace ibl {

/// Something that a build of the kernels can leave out.
enum class Feature {
#define IBL_AS_ENUMERATOR(name, needed_for) name,
    FEATURES(IBL_AS_ENUMERATOR)
#undef IBL_AS_ENUMERATOR
};

}  // namespace ibl
