#pragma once

#include <array>
#include <optional>
#include <vector>

#include "device/device.hpp"
#include "image/image.hpp"
#include "prepare/bright_part.hpp"
#include "render/kernel_form.hpp"
#include "shared/environment.h"
#include "shared/panel.h"

namespace ibl {

/// An environment map on a device. Many scenes can share one.
class DeviceMap {
public:
    /// The texels must be finite and not negative.
    DeviceMap(Device& device, Image map, MapTexture storage);

    /// For a map into which panels were painted, and its intensity with them. `plain` is the one from before, which
    /// must outlive it.
    void note_panels(Device& device, std::vector<kernel::Panel> panels, const Image& plain, float intensity);

    void store_as(Device& device, MapTexture storage);

    /// A MapSampling on the device.
    struct Sampling {
        Memory tables;
        float importance_floor = 0;
        int rows = 0;
    };

    /// Built when it is first asked for, since only path tracing needs it.
    const Sampling& sampling(Device& device, bool upper_half_only, bool fine);

    /// Likewise what only photons need. The slots are built apart, since most maps turn out to need none.
    const BrightPart& bright_part(bool upper_half_only);
    const Memory& bright_slots(Device& device, bool upper_half_only);

    /// Likewise what only a guide needs.
    struct Bins {
        Memory tables;
        glm::vec4 texel_to_bin{0};
    };
    const Bins& bins(Device& device);

    /// Likewise its irradiance, which only a shadow catcher needs.
    void prepare_irradiance(Device& device);

    /// `environment` with this map's size and importance filled in.
    kernel::Environment describe(kernel::Environment environment, const Sampling& sampling) const;

    const Image& image() const { return map_; }
    const Memory& texels() const { return texels_; }
    const Memory& irradiance() const { return irradiance_; }
    const std::vector<kernel::Panel>& panels() const { return panels_; }
    const kernel::PlainMap& plain() const { return plain_; }
    const Memory& plain_texels() const { return plain_texels_; }

private:
    Image map_;  ///< a CPU device reads this very memory
    Memory texels_;
    Memory irradiance_;
    std::vector<kernel::Panel> panels_;
    kernel::PlainMap plain_{};
    Memory plain_texels_;
    std::array<std::optional<Sampling>, 4>
        samplings_;  ///< of the whole map and of its upper half, coarse and then fine
    std::optional<Bins> bins_;
    std::array<std::optional<BrightPart>, 2> bright_parts_;
    std::array<std::optional<Memory>, 2> bright_slots_;
};

}  // namespace ibl
