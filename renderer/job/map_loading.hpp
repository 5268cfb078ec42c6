#pragma once

#include <string>

#include "ibl/observer.hpp"
#include "image/stored_image.hpp"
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
    std::string hash = map_hash(texels);
};

/// A scene's map or constant colour, by latitude and longitude. Needs no device.
MapFile read_map(const Environment& environment, const WarningSink& warn);

/// Counts negative and non-finite texels as 0.
LoadedMap load_map(Device& device, MapFile file, const KernelFormRequest& request, const WarningSink& warn);

}  // namespace ibl
