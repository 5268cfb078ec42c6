#include "render/device_scene.hpp"

#include "render/energy_tables.hpp"

namespace ibl {

DeviceScene::DeviceScene(Device& device, const PreparedScene& scene, DeviceMap& map, const KernelForm& form)
    : device_(device), scene_(scene), form_(form) {
    const DeviceMap::Sampling sampling = scene.integrator == Integrator::path ? map.sampling(device, scene.above_ground)
                                                                              : DeviceMap::Sampling{device.allocate(0)};
    if (scene.features.catcher) map.prepare_irradiance(device);
    kernel::Settings settings = scene.settings;
    settings.environment = map.describe(settings.environment, sampling);
    // In the order of SCENE_PARAMETERS in kernels/integrator/scene.cl.
    arrays_ = {
        device.upload(std::span(&settings, 1)),
        device.borrow(scene.geometry.clusters),
        device.borrow(scene.geometry.spheres),
        device.borrow(scene.geometry.ellipsoids),
        device.borrow(scene.geometry.grounds),
        device.borrow(scene.geometry.nodes),
        device.borrow(scene.geometry.meshes.packets),
        device.borrow(scene.geometry.meshes.sources),
        device.borrow(scene.geometry.meshes.instances),
        device.borrow(scene.geometry.meshes.attributes),
        device.borrow(scene.textures.texturings),
        device.borrow(scene.textures.texels),
        device.borrow(scene.geometry.shape_materials),
        device.upload(scene.materials),
        device.upload(embedded_energy_tables()),
        sampling.tables,
        map.irradiance(),
        device.borrow(scene.lamps.list),
        device.borrow(scene.lamps.odds),
        device.upload(scene.filter),
        map.texels(),
    };
}

void DeviceScene::run(const Kernel& kernel, std::size_t items, std::initializer_list<KernelArgument> more) const {
    std::vector<KernelArgument> arguments(arrays_.begin(), arrays_.end());
    arguments.insert(arguments.end(), more);
    device_.launch(kernel, items, tracer_group_size(device_.info(), kernel), arguments);
    device_.finish();
}

}  // namespace ibl
