#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "prepare/texels.hpp"

namespace ibl {

/// What a device has left for textures beside a film and `other_bytes`.
TexelRoom room_for_texels(const DeviceInfo& device, std::uint64_t film_pixels, std::uint64_t other_bytes);

/// Nothing if all images are whole.
std::optional<std::string> warning_of_reduction(const TexelLayout& layout, const DeviceInfo& device);

/// Moves the textures of one scene after another to a device.
class DeviceTexels {
public:
    /// Returns one buffer, or every page. A whole image then lives in them alone; a reduced one keeps its own texels.
    /// The images of earlier scenes go back to the host if `room_bytes` cannot hold both.
    std::vector<Memory> move_to(Device& device, const TexelLayout& layout, std::uint64_t room_bytes);

    /// Of all buffers in which some image still lives.
    std::uint64_t bytes_held() const;

private:
    struct Pages;
    struct Resident;

    void return_to_host();

    std::vector<std::weak_ptr<const Resident>> residents_;
};

}  // namespace ibl
