#include "render/kernel_form.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace ibl {
namespace {

bool fits_an_image(const DeviceInfo& device, const Image& map) {
    constexpr int most_in_an_address = 1 << 15;  // see kernels/texture/map.cl
    return std::max(map.width, map.height) <= most_in_an_address &&
           static_cast<std::size_t>(map.width) <= device.largest_image_width &&
           static_cast<std::size_t>(map.height) <= device.largest_image_height &&
           map.pixel_count() * 4 * sizeof(float) <= std::min(device.largest_buffer_bytes, device.memory_bytes / 2);
}

/// Some compilers take many minutes over wide vectors in a large kernel.
int usual_lanes(const DeviceInfo& device) {
    if (device.type != DeviceType::cpu || device.platform == "rusticl") return 1;
    return device.platform.starts_with("Intel") ? 8 : device.cpu_lanes();
}

KernelForm fastest_form(const DeviceInfo& device, const KernelFormRequest& request) {
    return {request.lanes.value_or(usual_lanes(device)),
            request.storage.value_or(device.type == DeviceType::cpu ? MapTexture::buffer : MapTexture::image)};
}

}  // namespace

KernelForm usual_kernel_form(Device& device, const KernelFormRequest& request) {
    return device.forms().best(fastest_form(device.info(), request), request);
}

KernelForm choose_kernel_form(const DeviceInfo& device, const KernelFormRequest& request, const Image& map,
                              const WarningSink& warn) {
    KernelForm form = fastest_form(device, request);
    if (form.storage == MapTexture::image && !fits_an_image(device, map)) {
        form.storage = MapTexture::buffer;
        if (request.storage) {
            warn(fmt::format("{} has no image of {} x {}, so the map is read from a buffer", device.name, map.width,
                             map.height));
        }
    }
    return form;
}

Program tracer_program(std::string_view entry, const KernelForm& form, const Features& features,
                       KernelPurpose purpose) {
    Program program = Program::from_file(fmt::format("entry/{}", entry), features.macros(purpose));
    program.defines["LANES"] = form.lanes;
    program.defines["MAP_IS_IMAGE"] = form.storage == MapTexture::image ? 1 : 0;
    program.flush_denormals = true;
    // A few values spill, but a quarter more work-items fit on a core.
    program.most_registers = 96;
    return program;
}

std::size_t tracer_group_size(const DeviceInfo& device, const Kernel& kernel) {
    // On a CPU a group is only a loop, and the lanes already fill the vector unit.
    return device.type == DeviceType::cpu ? 1 : std::min<std::size_t>(kernel.largest_group(), 64);
}

}  // namespace ibl
