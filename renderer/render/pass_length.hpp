#pragma once

#include <optional>

namespace ibl {

/// What the length of the next pass is chosen by.
struct PassProspect {
    unsigned done = 0;  ///< samples that each pixel has
    unsigned most = 0;  ///< that it may have after the pass
    unsigned pixels = 0;
    std::optional<double> samples_a_second;  ///< of all pixels together; nothing before the first launch
    std::optional<double> seconds_left;
};

/// In samples: 0, 1, 2, or 4 and more. Long passes are the fastest, and short ones soon give a whole picture. So the
/// first is short, and they grow.
unsigned next_pass_length(const PassProspect& prospect);

}  // namespace ibl
