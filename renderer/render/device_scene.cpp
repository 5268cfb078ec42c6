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
    std::vector<KernelArgument> arguments =
        buffers_.arguments(uploaded_settings_, features_.is_built(Feature::TEXEL_PAGES));
    arguments.insert(arguments.end(), more);
    device_->launch(kernel, items, tracer_group_size(device_->info(), kernel), arguments);
    device_->finish();
}

void DeviceScene::run_task(const Kernel& kernel, const kernel::CausticTask& task, std::vector<Memory> buffers) const {
    buffers.resize(4, buffers_.filter);  // never read
    run(kernel, std::max(task.end_item - task.first_item, 1U), {task, buffers[0], buffers[1], buffers[2], buffers[3]});
}

}  // namespace ibl
