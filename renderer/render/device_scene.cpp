#include "render/device_scene.hpp"

namespace ibl {

DeviceScene::DeviceScene(Device& device, const KernelForm& form, const Features& features,
                         const kernel::Settings& settings, SceneBuffers buffers, const LaunchLimits& limits)
    : device_(&device),
      form_(form),
      features_(features),
      settings_(settings),
      buffers_(std::move(buffers)),
      uploaded_settings_(device.upload(std::span(&settings, 1))),
      limits_(limits) {}

void DeviceScene::run(const Kernel& kernel, std::size_t items, std::initializer_list<KernelArgument> more) const {
    std::vector<KernelArgument> arguments = buffers_.arguments(uploaded_settings_);
    arguments.insert(arguments.end(), more);
    device_->launch(kernel, items, tracer_group_size(device_->info(), kernel), arguments);
    device_->finish();
}

}  // namespace ibl
