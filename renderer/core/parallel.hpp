#pragma once

#include <cstddef>
#include <functional>
#include <future>

namespace ibl {

/// For std::async. Under a cap on memory or processes, work that gets no thread is done by whoever waits for it.
constexpr std::launch thread_if_possible = std::launch::async | std::launch::deferred;

/// Calls `work(begin, end)` on all cores for consecutive ranges of `grain` indices that cover [0, count).
/// The ranges do not depend on the number of cores. Rethrows what `work` throws.
void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace ibl
