#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace ibl {

void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto take_ranges = [&] {
        for (std::size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
            work(begin, std::min(begin + grain, count));
        }
    };
    const std::size_t threads = std::min<std::size_t>(std::thread::hardware_concurrency(), (count + grain - 1) / grain);
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < threads; ++i) others.push_back(std::async(thread_if_possible, take_ranges));
    take_ranges();
    for (auto& other : others) other.get();
}

}  // namespace ibl
