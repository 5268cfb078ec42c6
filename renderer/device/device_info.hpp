#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ibl {

enum class DeviceType { cpu, gpu, accelerator };

std::string_view to_string(DeviceType type);

struct DeviceInfo {
    std::size_t index = 0;  ///< counted over all platforms
    std::string platform;
    std::string name;
    DeviceType type = DeviceType::cpu;
    std::string version;
    std::string driver_version;
    bool usable = true;  ///< available, and with a compiler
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

    /// The width of the vectors that kernels use, if this is a CPU.
    int cpu_lanes() const { return vector_width >= 16 ? 16 : 8; }
};

/// Every device of every platform. Throws a DeviceError that says how to get one if there is none.
std::vector<DeviceInfo> list_devices();

/// IBL_DEVICE, or empty.
std::string default_device_spec();

/// `spec` is `gpu`, `cpu`, an index, part of a name, or empty for the strongest GPU and else the CPU. Throws
/// DeviceError if nothing matches.
const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, std::string_view spec);

}  // namespace ibl
