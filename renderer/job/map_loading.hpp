#pragma once

#include <functional>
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
    KernelFormRequest request;

    /// Calls `use`, and again in another `form` for as long as the driver cannot build the kernels that it needs.
    void in_form_that_builds(Device& device, const WarningSink& warn, const std::function<void()>& use);
};

struct MapFile {
    Image texels;
    std::string name;
    std::string hash = map_hash(texels);
    bool is_picture = false;  ///< from a file or an array, and so perhaps unfit to be a map
};

/// A scene's map, preset or constant colour, by latitude and longitude. Needs no device.
MapFile read_map(const Environment& environment, const WarningSink& warn);

/// Warns of what is wrong with a picture, and counts negative and non-finite texels as 0.
LoadedMap load_map(Device& device, MapFile file, const KernelFormRequest& request, const WarningSink& warn);

/// `plain` with the panels of `environment` painted in. It must outlive the result.
LoadedMap with_panels(Device& device, const LoadedMap& plain, const Environment& environment, const WarningSink& warn);

/// The hash that that would have.
std::string hash_with_panels(const LoadedMap& plain, const Environment& environment);

}  // namespace ibl
