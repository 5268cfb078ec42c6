#include "job/warm/warm.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bake/cube_filters.hpp"
#include "compute/matmul.hpp"
#include "compute/reduction.hpp"
#include "ibl/error.hpp"
#include "render/programs.hpp"

namespace ibl {

void build_all_kernels(Device& device, const KernelForm& form, const Observer& observer) {
    const Features all = Features::everything();
    constexpr std::size_t many = 1 << 16;
    const std::vector programs{caustic_program(form, all, kernel::TASK_PHOTONS),
                               path_program(form, all),
                               first_surfaces_program(form, all),
                               raycast_program(form, all),
                               CubeFilters::program(form.lanes),
                               small_program(),
                               reduction_program(device),
                               matmul_program(device, {many, 4, 4}),      // moves points
                               matmul_program(device, {9, many, many})};  // finds a map's harmonics
    const auto share_built = [&] {
        const auto built = std::ranges::count_if(programs, [&](const Program& one) { return device.has_built(one); });
        return static_cast<double>(built) / static_cast<double>(programs.size());
    };
    if (share_built() < 1)
        observer.building(fmt::format("Building all general kernels for {}. This happens once.", device.info().name));
    observer.progress(share_built());
    device.build(programs, [&] {
        if (observer.cancelled()) throw Interrupted("interrupted; the kernels that are finished stay in the cache");
        observer.progress(share_built());
    });
    observer.progress(1);
}

void warm_for(Engine& engine, const Scene& scene, const RenderOptions& options, const Observer& observer) {
    LoadedMap& map = engine.map_for(scene.environment, options, observer.warn);
    map.in_form_that_builds(engine.device(), observer.warn,
                            [&] { build_all_kernels(engine.device(), map.form, observer); });
}

void run_warm(Engine& engine, const Observer& observer) {
    Device& device = engine.device();
    device.forms().use_first_that_builds(usual_kernel_form(device, {}), {}, observer.warn,
                                         [&](const KernelForm& form) { build_all_kernels(device, form, observer); });
    if (!device.is_cached(small_program()))
        observer.warn(
            "the cache cannot be written, so the kernels serve this process alone; set IBL_CACHE_DIR to a folder that "
            "can");
}

}  // namespace ibl
