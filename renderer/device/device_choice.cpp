#include <algorithm>
#include <sstream>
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

bool may_name_several(std::string_view spec) {
    return lower_case(spec) == "all" || spec.find(',') != std::string::npos;
}

std::vector<std::size_t> choose_devices(const std::vector<DeviceInfo>& devices, std::string_view spec) {
    std::vector<std::size_t> chosen;
    const auto add = [&](const DeviceInfo& device) {
        if (std::ranges::count(chosen, device.index) == 0) chosen.push_back(device.index);
    };
    if (lower_case(spec) == "all") {
        const DeviceInfo& best = choose_device(devices, "");
        add(best);
        for (const DeviceInfo& device : devices) {
            if (device.usable && device.type == best.type &&
                (best.type == DeviceType::gpu || device.platform == best.platform))
                add(device);
        }
        return chosen;
    }
    // A device's own name may have a comma.
    const auto has_name = [&](const DeviceInfo& device) { return matches(device, lower_case(spec), devices.size()); };
    if (!may_name_several(spec) || std::ranges::any_of(devices, has_name)) return {choose_device(devices, spec).index};
    std::istringstream list{std::string(spec)};
    for (std::string one; std::getline(list >> std::ws, one, ',');) add(choose_device(devices, one));
    return chosen;
}

}  // namespace ibl
