#include "job/shot/building.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "compute/reduction.hpp"
#include "core/hash.hpp"
#include "core/version.hpp"
#include "job/shot/surface_layers.hpp"
#include "render/first_surfaces.hpp"
#include "render/path_tracer.hpp"

namespace ibl {
namespace {

double all_samples(const Scene& scene) {
    return static_cast<double>(scene.film.width) * scene.film.height * scene.render.samples;
}

/// What the job alone says: its whole picture, not the region or the range that is rendered now, and not the number of
/// threads. PoCL's builds all give the same bits, so there the cache may have a say too.
std::optional<Build> build_for_job(const DeviceInfo& device, const Scene& scene, const RenderOptions& options) {
    if (options.kernels) return options.kernels == Kernels::general ? Build::general : Build::special;
    // From about so many samples on, what special kernels save pays for their build (docs/kernels.md).
    const double enough = device.type == DeviceType::cpu ? 0x1p27 : 0x1p31;
    if (scene.render.integrator == Integrator::path && all_samples(scene) > enough) return Build::special;
    return is_pocl(device) && device.type == DeviceType::cpu ? std::nullopt : std::optional(Build::general);
}

std::vector<Program> programs_of(const Stage& stage, Build build, bool with_surfaces) {
    const DeviceScene scene = stage.scene().built_as(build);
    std::vector<Program> programs = stage.integrator() == Integrator::path
                                        ? PathTracer::programs(scene)
                                        : std::vector{raycast_program(scene.form(), scene.features())};
    if (with_surfaces) programs.push_back(first_surfaces_program(scene.form(), scene.features()));
    return programs;
}

bool has_all(const Device& device, std::span<const Program> programs) {
    return std::ranges::all_of(programs, [&](const Program& program) { return device.has_built(program); });
}

/// The fastest that is at hand. Failing that, a first scene gets the build that is quickest to make. Whoever comes with
/// a second is likely to have more, and gets the general one.
Build build_for_cache(const Stage& stage, bool with_surfaces) {
    const Device& device = stage.scene().device();
    for (const Build build : {Build::special, Build::general, Build::compact}) {
        if (has_all(device, programs_of(stage, build, with_surfaces))) return build;
    }
    const DeviceInfo& info = device.info();
    const std::string first_scene = "scene-" + Hasher().add(version()).add(info.name).add(info.driver_version).hex();
    if (device.cache().find(first_scene) || device.has_built(programs_of(stage, Build::general, false).front()))
        return Build::general;
    device.cache().store(first_scene, "built");
    return Build::compact;
}

void announce(const Device& device, Build build, const Observer& observer) {
    observer.building(build == Build::general
                          ? fmt::format("Building general kernels for {}. This happens once, and serves all scenes.",
                                        device.info().name)
                          : fmt::format("Building this scene's kernels for {}. This happens once for scenes like it; "
                                        "`ibl-render warm` builds general ones.",
                                        device.info().name));
}

}  // namespace

void start_building(Engine& engine, const Scene& scene, const RenderOptions& options, const Observer& observer) {
    Device& device = engine.device();
    if (device.can_start_building(small_program())) device.start_building({small_program(), reduction_program(device)});
    if (scene.render.integrator != Integrator::path || build_for_job(device.info(), scene, options) != Build::general)
        return;
    const Program paths =
        path_program(usual_kernel_form(device, {options.lanes, options.texture}), Features::everything());
    if (!device.can_start_building(paths)) return;
    announce(device, Build::general, observer);
    device.start_building({paths});
}

Kernels build_kernels(Stage& stage, const Scene& scene, const RenderOptions& options, bool is_alone,
                      const Observer& observer) {
    Device& device = stage.scene().device();
    const bool with_surfaces = options.denoise || wants_surfaces(options);
    const std::optional<Build> of_job = build_for_job(device.info(), scene, options);
    const Build build = of_job ? *of_job : is_alone ? build_for_cache(stage, with_surfaces) : Build::general;
    // A room's samples take a GPU over ten times as long as others, so its own kernel pays that much sooner.
    const bool repays_in_room =
        !options.kernels && device.info().type != DeviceType::cpu && all_samples(scene) > 0x1p26;
    stage.use(build, repays_in_room ? Build::special : build);
    const std::vector<Program> programs = programs_of(stage, build, with_surfaces);
    if (!device.is_building(programs.front()) && !has_all(device, programs)) announce(device, build, observer);
    device.build(programs);
    if (with_surfaces) build_first_surfaces(stage);
    return build == Build::general ? Kernels::general : Kernels::special;
}

}  // namespace ibl
