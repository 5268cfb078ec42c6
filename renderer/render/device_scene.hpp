#pragma once

#include <vector>

#include "prepare/features.hpp"
#include "render/kernel_form.hpp"
#include "render/launch_limits.hpp"
#include "render/programs.hpp"
#include "render/scene_buffers.hpp"

namespace ibl {

/// A scene as the tracing kernels receive it. It never changes: what is found out later goes into a copy.
class DeviceScene {
public:
    DeviceScene(Device& device, const KernelForm& form, const Features& features, const kernel::Settings& settings,
                SceneBuffers buffers, const LaunchLimits& limits);

    /// The same scene, with other settings and buffers.
    DeviceScene with(const kernel::Settings& settings, SceneBuffers buffers) const {
        return {*device_, form_, features_, settings, std::move(buffers), limits_};
    }

    DeviceScene with(Feature feature) const {
        const Features features = Features(features_).add(feature);
        kernel::Settings settings = settings_;
        settings.features |= Features().add(feature).bits();
        return {*device_, form_, features, settings, buffers_, limits_};
    }

    DeviceScene built_as(Build build) const {
        DeviceScene copy = *this;
        copy.features_ = features_.built_as(build);
        return copy;
    }

    Device& device() const { return *device_; }
    const KernelForm& form() const { return form_; }
    unsigned lanes() const { return static_cast<unsigned>(form_.lanes); }
    const Features& features() const { return features_; }
    bool has(Feature feature) const { return features_.has(feature); }
    const kernel::Settings& settings() const { return settings_; }
    const SceneBuffers& buffers() const { return buffers_; }
    const LaunchLimits& launch_limits() const { return limits_; }

    /// The kernel for one of the tasks in kernels/shared/caustics.h.
    Kernel caustic_kernel(int task) const {
        return device_->kernel(caustic_program(form_, features_, task), "run_caustic_task");
    }

    /// Launches that for the items of `task`, with the buffers that it takes.
    void run_task(const Kernel& kernel, const kernel::CausticTask& task, std::vector<Memory> buffers) const;

    /// Launches a kernel whose parameters are SCENE_PARAMETERS and then `more`, and waits for it.
    void run(const Kernel& kernel, std::size_t items, std::initializer_list<KernelArgument> more) const;

private:
    Device* device_;
    KernelForm form_;
    Features features_;
    kernel::Settings settings_;
    SceneBuffers buffers_;
    Memory uploaded_settings_;
    LaunchLimits limits_;
};

}  // namespace ibl
