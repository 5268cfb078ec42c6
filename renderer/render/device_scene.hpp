#pragma once

#include <vector>

#include "device/device.hpp"
#include "prepare/prepared_scene.hpp"
#include "render/device_map.hpp"
#include "render/kernel_form.hpp"

namespace ibl {

/// A scene and its map, bound to the kernels that will trace it. Both must outlive it.
class DeviceScene {
public:
    DeviceScene(Device& device, const PreparedScene& scene, DeviceMap& map, const KernelForm& form);

    Device& device() const { return device_; }
    const PreparedScene& scene() const { return scene_; }
    const KernelForm& form() const { return form_; }

    /// Launches a kernel whose parameters are SCENE_PARAMETERS and then `more`, and waits for it.
    void run(const Kernel& kernel, std::size_t items, std::initializer_list<KernelArgument> more) const;

private:
    Device& device_;
    const PreparedScene& scene_;
    KernelForm form_;
    std::vector<Memory> arrays_;
};

}  // namespace ibl
