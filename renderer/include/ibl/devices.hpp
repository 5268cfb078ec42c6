#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/export.hpp"
#include "ibl/observer.hpp"

namespace ibl {

enum class DeviceType { cpu, gpu, accelerator };

inline std::string_view to_string(DeviceType type) {
    if (type == DeviceType::cpu) return "cpu";
    return type == DeviceType::gpu ? "gpu" : "accelerator";
}

struct DeviceInfo {
    std::size_t index = 0;  ///< counted over all platforms
    std::string platform;
    std::string name;
    DeviceType type = DeviceType::cpu;
    std::string version;
    std::string driver_version;
    bool usable = true;  ///< or else `why_unusable` says why not
    unsigned address_bits = 0;
    unsigned compute_units = 0;
    unsigned megahertz = 0;
    unsigned vector_width = 1;  ///< floats in a register
    bool shares_host_memory = false;
    std::uint64_t memory_bytes = 0;
    std::uint64_t largest_buffer_bytes = 0;
    std::uint64_t local_memory_bytes = 0;
    std::size_t largest_work_group = 0;
    std::size_t largest_image_width = 0;  ///< 0 without image support
    std::size_t largest_image_height = 0;
    std::vector<std::string> extensions;
    std::string why_unusable;

    /// The width of the vectors that kernels use, if this is a CPU.
    int cpu_lanes() const { return vector_width >= 16 ? 16 : 8; }
};

struct DeviceList {
    std::vector<DeviceInfo> devices;
    std::optional<std::size_t> chosen;  ///< the `index` of the one that a Renderer would take
};

/// Optional, before any driver starts. Sets two variables of the environment, as the program does: PoCL then has a
/// cache that it can write, and compiles each kernel only once. From then on, if a driver's compiler crashes the
/// process, that is said on standard error and remembered, so that the next run takes another form of the kernels.
IBL_API void tune_drivers();

/// Every device of every platform. Warns if none fits `device`, which is what a Renderer takes. Throws a DeviceError
/// that says how to get one if there is none at all.
IBL_API DeviceList find_devices(std::string_view device = {}, const WarningSink& warn = {});

}  // namespace ibl
