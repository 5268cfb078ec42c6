#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"

namespace ibl::cli {
namespace {

Json as_json(const DeviceInfo& device, bool is_default) {
    return {{"index", device.index},
            {"platform", device.platform},
            {"name", device.name},
            {"type", to_string(device.type)},
            {"address_bits", device.address_bits},
            {"version", device.version},
            {"driver_version", device.driver_version},
            {"compute_units", device.compute_units},
            {"memory_bytes", device.memory_bytes},
            {"largest_buffer_bytes", device.largest_buffer_bytes},
            {"largest_image", {device.largest_image_width, device.largest_image_height}},
            {"extensions", device.extensions},
            {"usable", device.usable},
            {"why_unusable", device.usable ? Json() : Json(device.why_unusable)},
            {"default", is_default}};
}

std::string as_text(const DeviceInfo& device, bool is_default) {
    constexpr double gibibyte = 1 << 30;
    return fmt::format(
        "{}: {}{}{}\n"
        "   platform    {}\n"
        "   type        {}, {}-bit addresses, {} compute units\n"
        "   version     {}, driver {}\n"
        "   memory      {:.1f} GiB, buffers up to {:.1f} GiB\n"
        "   images      up to {} x {}\n"
        "   extensions  {}",
        device.index, device.name, is_default ? " (default)" : "",
        device.usable ? "" : " (not usable: " + device.why_unusable + ")", device.platform, to_string(device.type),
        device.address_bits, device.compute_units, device.version, device.driver_version,
        static_cast<double>(device.memory_bytes) / gibibyte,
        static_cast<double>(device.largest_buffer_bytes) / gibibyte, device.largest_image_width,
        device.largest_image_height, fmt::join(device.extensions, " "));
}

ExitStatus run_devices(const Arguments& arguments, Console& console) {
    arguments.files(0, 0, "no file");
    const auto [devices, chosen] = find_devices(arguments.text("device").value_or(""), console.observer().warn);
    Json listed = Json::array();
    for (const DeviceInfo& device : devices) {
        console.say(as_text(device, device.index == chosen));
        listed.push_back(as_json(device, device.index == chosen));
    }
    console.report({{"devices", listed}});
    return ExitStatus::done;
}

}  // namespace

Command devices_command() {
    return {"devices", "[OPTION]...", "List every OpenCL device", {device_option()}, run_devices};
}

}  // namespace ibl::cli
