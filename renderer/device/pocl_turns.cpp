#include "device/pocl_turns.hpp"

#include <atomic>
#include <mutex>
#include <shared_mutex>

namespace ibl {
namespace {

std::atomic<int> open_pocl_devices = 0;

}  // namespace

PoclTurns::PoclTurns() { ++open_pocl_devices; }

PoclTurns::~PoclTurns() { --open_pocl_devices; }

bool PoclTurns::are_needed() { return open_pocl_devices > 1; }

void PoclTurns::take(const Key& kernel, std::size_t items, const std::function<void()>& launch) {
    static std::shared_mutex loaded_kernels;
    std::size_t& most = most_items_[kernel];
    if (items <= most) {
        const std::shared_lock beside_others(loaded_kernels);
        return launch();
    }
    const std::unique_lock alone(loaded_kernels);
    most = items;
    launch();
}

}  // namespace ibl
