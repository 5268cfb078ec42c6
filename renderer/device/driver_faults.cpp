#include "device/driver_faults.hpp"

#include <fmt/format.h>

#include "core/memory.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "device/driver_care.hpp"

namespace ibl {
namespace {

/// Names the cap, if one leaves a driver too little to be sure of.
std::optional<std::string> tight_memory_cap() {
    constexpr std::uint64_t ample = 1 << 30;
    const std::optional<std::string> cap = memory_cap_advice();
    return cap && memory_left() < ample ? cap : std::nullopt;
}

bool is_nearly_full(const std::filesystem::path& folder) {
    constexpr std::uintmax_t ample = 32 << 20;
    std::error_code unknown;
    const std::uintmax_t available = std::filesystem::space(folder, unknown).available;
    return !unknown && available < ample;
}

}  // namespace

DriverFault likely_fault(DriverTask task, const DeviceInfo* device) {
    if (const auto cap = tight_memory_cap()) return {fmt::format("It may lack memory; {}", *cap)};
    if (device == nullptr)
        return {"Update or reinstall it. To leave a driver out, set OCL_ICD_VENDORS to the .icd file of another"};
    if (is_pocl(*device)) {
        const std::filesystem::path cache = pocl_cache();
        if (is_nearly_full(cache) || !can_be_written(cache)) {
            return {
                fmt::format("Its cache, {}, is on a full disk or cannot be written: make room or set POCL_CACHE_DIR",
                            to_utf8(cache))};
        }
        // PoCL has compiled all that it will by then, and only reads its cache.
        if (task != DriverTask::compile)
            return {fmt::format("Its cache may be damaged: delete {} or set POCL_CACHE_DIR", to_utf8(cache))};
    }
    return {"The fault is in its compiler: update the driver, or choose another with --device", true};
}

std::string no_device_advice() {
    if (const auto cap = tight_memory_cap())
        return fmt::format("A driver needs several hundred MiB to start, and {}.", *cap);
    if (can_be_written(pocl_cache())) return platform::opencl_driver_advice();
    return fmt::format(
        "PoCL lists none while its cache, {}, cannot be written: set POCL_CACHE_DIR to a folder that can.",
        to_utf8(pocl_cache()));
}

}  // namespace ibl
