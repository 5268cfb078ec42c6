#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ibl/devices.hpp"

namespace ibl {

/// Every device of every platform. Throws a DeviceError that says how to get one if there is none.
std::vector<DeviceInfo> list_devices();

/// IBL_DEVICE, or empty.
std::string default_device_spec();

/// `spec` is `gpu`, `cpu`, an index, part of a name, or empty for the strongest GPU and else the CPU. Throws
/// DeviceError if nothing matches.
const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, std::string_view spec);

/// Whether a spec may name more than one device: it is `all`, or has a comma.
bool may_name_several(std::string_view spec);

/// Their indices, each once. `all` is every GPU, or without one the devices of the default one's platform.
std::vector<std::size_t> choose_devices(const std::vector<DeviceInfo>& devices, std::string_view spec);

inline bool is_pocl(const DeviceInfo& device) { return device.platform == "Portable Computing Language"; }

}  // namespace ibl
