#include "render/photon_aim.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace ibl {
namespace {

/// A tiny picture is lit as if it had this many rows, or its photons would be few and as large as its objects.
constexpr unsigned fewest_rows = 96;
constexpr double most_paths_in_set = 1 << 21;
constexpr unsigned survey_side = 32;

float pixel_size_of(const kernel::Camera& camera) {
    const float size = camera.projection == kernel::PROJECTION_PANORAMA
                           ? std::numbers::pi_v<float> / static_cast<float>(camera.height)
                           : camera.pixel_size;
    const float shrunk =
        size * std::min(1.0F, static_cast<float>(std::max(camera.height, camera.width / 4)) / fewest_rows);
    constexpr float widest_angle = 0.03F;  // the kernels take a photon for small beside its distance
    return camera.projection == kernel::PROJECTION_ORTHOGRAPHIC ? shrunk : std::min(shrunk, widest_angle);
}

/// Where paths through a grid of pixels first meet a rough surface, as kernels/caustics/gathering.cl notes it.
std::vector<glm::vec4> survey_landings(const DeviceScene& scene) {
    constexpr unsigned side = survey_side;
    const kernel::Camera& camera = scene.settings().camera;
    std::vector<unsigned> pixels;
    for (unsigned y = 1; y < 2 * side; y += 2) {
        for (unsigned x = 1; x < 2 * side; x += 2)
            pixels.push_back(y * camera.height / (2 * side) * camera.width + x * camera.width / (2 * side));
    }
    Device& device = scene.device();
    std::vector<glm::vec4> landings(pixels.size());
    const Memory results = device.upload(landings);
    scene.run_task(scene.caustic_kernel(kernel::TASK_GATHER),
                   {.kind = kernel::TASK_GATHER,
                    .end_item = side * side / scene.lanes(),
                    .is_survey = 1,
                    .pixels = {.end_pixel = side * side, .listed = 1}},
                   {device.allocate(0), device.upload(std::array{-1}), device.upload(pixels), results});
    device.download(results, landings);
    std::erase_if(landings, [](const glm::vec4& landing) { return landing.w == 0; });
    return landings;
}

/// Neither kind may starve the other. A cutaway that is too small to be found is left to the camera's paths.
float cutaway_probability(std::span<const glm::vec4> landings) {
    const auto found =
        static_cast<float>(std::ranges::count(landings, 2.0F, [](const glm::vec4& one) { return one.w; }));
    return found == 0 ? 0 : std::clamp(found / static_cast<float>(landings.size()), 0.05F, 0.9F);
}

std::vector<glm::vec4> survey_sources(const DeviceScene& scene) {
    constexpr unsigned count = 256;
    std::vector<glm::vec4> sources(count);
    const Memory results = scene.device().upload(sources);
    scene.run_task(scene.caustic_kernel(kernel::TASK_SOURCES),
                   {.kind = kernel::TASK_SOURCES, .end_item = count / scene.lanes()}, {results});
    scene.device().download(results, sources);
    return sources;
}

/// The largest share of the picture that lands within the bounds of one clear thing, which the camera is outside of.
double share_under_glass(std::span<const Caster> casters, std::span<const glm::vec3> receivers, const glm::vec3& eye) {
    const auto holds = [](const Box& box, const glm::vec3& point) {
        return glm::clamp(point, box.low, box.high) == point;
    };
    std::vector<Box> boxes;
    for (const Caster& caster : casters) {
        if (caster.is_clear && caster.box && !holds(*caster.box, eye)) boxes.push_back(*caster.box);
    }
    std::vector<Box> largest(std::min<std::size_t>(boxes.size(), 16));
    std::ranges::partial_sort_copy(boxes, largest, std::greater(), &Box::half_area, &Box::half_area);
    std::ptrdiff_t most = 0;
    for (const Box& box : largest)
        most =
            std::max(most, std::ranges::count_if(receivers, [&](const glm::vec3& point) { return holds(box, point); }));
    return static_cast<double>(most) / (survey_side * survey_side);
}

kernel::PhotonSets photon_layout(const DeviceScene& scene, double under_glass) {
    const kernel::Camera& camera = scene.settings().camera;
    const double enlarged = std::max(1.0, double{fewest_rows} / std::max(camera.height, camera.width / 4));
    const double width = camera.width * enlarged;
    const double height = camera.height * enlarged;
    // A catcher shows a caustic on white, where its noise has nothing to hide in. Behind panes most photons end at
    // once, since shadow rays find their light.
    const bool crosses_panes = scene.has(Feature::PANES) && scene.settings().crosses_panes != 0;
    const double usual = scene.has(Feature::CAUGHT_GLASS) || crosses_panes ? 1.2 : 0.4;
    // Under a dome, photons bring all of a sun's light. The floor in the corners of a ball's box is not under it.
    constexpr double in_corners = 0.035;
    const double paths_for_each_pixel = std::clamp(usual + 50 * (under_glass - in_corners), usual, 3.2);
    const double paths = std::clamp<double>(width * height * paths_for_each_pixel, 1 << 12, most_paths_in_set);
    const auto bits_for = [](double pixels) {
        return static_cast<unsigned>(std::clamp(std::ceil(std::log2(pixels / 1.5)), 3.0, 11.0));
    };
    return {
        .paths = static_cast<unsigned>(paths) / 64 * 64, .column_bits = bits_for(width), .row_bits = bits_for(height)};
}

}  // namespace

AimedScene aim_photons_at_view(const Stage& stage) {
    kernel::Settings settings = stage.scene().settings();
    kernel::Caustics& caustics = settings.caustics;
    caustics.pixel_size = pixel_size_of(settings.camera);
    SceneBuffers buffers = stage.scene().buffers();
    const DeviceScene unaimed = stage.scene().with(settings, buffers);

    const std::vector<glm::vec4> landings = survey_landings(unaimed);
    const std::vector<glm::vec3> receivers(landings.begin(), landings.end());
    const kernel::PhotonSets layout =
        photon_layout(unaimed, share_under_glass(stage.casters(), receivers, settings.camera.position));
    // The true ratio of densities has (pi radius)^2 too. Leaving it out favours paths, which blur nothing and cost
    // less.
    caustics.merge_factor = static_cast<float>(layout.paths) / (1 << kernel::SET_SAMPLE_BITS);
    caustics.cutaway_probability = cutaway_probability(landings);
    const bool is_flat = settings.camera.projection == kernel::PROJECTION_ORTHOGRAPHIC || receivers.empty();
    const float pixel =
        caustics.pixel_size * (is_flat ? 1 : glm::distance(receivers.front(), glm::vec3(settings.camera.position)));
    caustics.source = typical_source(survey_sources(unaimed));
    PhotonTargets targets = aim_photons(stage.casters(), stage.shape_count(), receivers, caustics.source, pixel);
    caustics.view = targets.view;
    caustics.image = targets.image;
    caustics.targets = static_cast<int>(targets.list.size());
    caustics.large_probability = targets.large_probability;
    buffers.photon_targets = unaimed.device().borrow(targets.list);
    buffers.photon_densities = unaimed.device().borrow(targets.densities);
    return {std::move(targets), unaimed.with(settings, std::move(buffers)), layout};
}

}  // namespace ibl
