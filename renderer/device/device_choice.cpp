#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "core/numbers.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "device/device_info.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

/// A card with its own memory beats an integrated one, whose compute units are many but small.
auto strength(const DeviceInfo& device) {
    return std::tuple(device.type == DeviceType::gpu, device.type == DeviceType::cpu, !device.shares_host_memory,
                      std::uint64_t{device.compute_units} * device.megahertz);
}

bool matches(const DeviceInfo& device, const std::string& spec, std::size_t device_count) {
    if (spec == "gpu" || spec == "cpu") return to_string(device.type) == spec;
    const std::optional<std::size_t> index = parse_whole_text<std::size_t>(spec);
    // A single digit is never meant as part of a name; `4090` is.
    if (index && *index < std::max<std::size_t>(device_count, 10)) return device.index == index;
    return lower_case(device.name).find(spec) != std::string::npos ||
           lower_case(device.platform).find(spec) != std::string::npos;
}

}  // namespace

std::string default_device_spec() { return platform::environment_variable("IBL_DEVICE").value_or(""); }

const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, std::string_view spec) {
    const DeviceInfo* best = nullptr;
    std::string listing;
    for (const DeviceInfo& device : devices) {
        listing += fmt::format("\n  {}: {} ({}{})", device.index, device.name, to_string(device.type),
                               device.usable ? "" : ", not usable: " + device.why_unusable);
        if (!device.usable || !matches(device, lower_case(spec), devices.size())) continue;
        if (best == nullptr || strength(device) > strength(*best)) best = &device;
    }
    if (best != nullptr) return *best;
    const std::string wanted = spec.empty() ? "" : fmt::format(" that matches \"{}\"", spec);
    throw DeviceError(fmt::format("there is no usable OpenCL device{}. The devices are:{}", wanted, listing));
}

}  // namespace ibl
