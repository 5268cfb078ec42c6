#pragma once

#include "shared/film.h"

namespace ibl {

/// How far a render has come. The pixels before the band are finished. All in the band have `done` samples, and
/// those before `next_pixel` have `pass_length` more. Checkpoints store it as it is.
struct Progress {
    kernel::Band band{};
    unsigned done = 0;
    unsigned pass_length = 0;  ///< 0 between passes
    unsigned next_pixel = 0;
};

}  // namespace ibl
