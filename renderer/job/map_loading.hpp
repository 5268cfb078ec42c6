#pragma once

#include <string>

#include "ibl/observer.hpp"
#include "render/device_map.hpp"
#include "render/kernel_form.hpp"
#include "scene/scene.hpp"

namespace ibl {

/// A map that is ready to light scenes on one device.
struct LoadedMap {
    DeviceMap on_device;
    KernelForm form;  ///< the map's size has a say in it
    std::string hash;
};

struct MapFile {
    Image texels;
    std::string name;
};

/// A scene's map or constant colour, as stored. Needs no device.
MapFile read_map(const Environment& environment, const WarningSink& warn);

/// Converts the texels to Rec. 709, and counts negative and non-finite ones as 0.
LoadedMap load_map(Device& device, MapFile file, const KernelFormRequest& request, const WarningSink& warn);

}  // namespace ibl
