#pragma once

#include <cstddef>
#include <functional>

namespace ibl {

/// Calls `work(begin, end)` on all cores for consecutive ranges of `grain` indices that cover [0, count).
/// The ranges do not depend on the number of cores. Rethrows what `work` throws.
void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace ibl
