#include "render/guide.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "prepare/guide_cells.hpp"
#include "render/sketch.hpp"

namespace ibl {

namespace {

Memory for_each_cell(Device& device, std::size_t bytes) {
    Memory memory = device.allocate_for_random_reads(kernel::MOST_GUIDE_CELLS * bytes);
    device.fill(memory, 0);
    return memory;
}

}  // namespace

Guide::Guide(DeviceScene scene, DeviceMap& map, double typical_light)
    : scene_(std::move(scene)),
      paths_(scene_),
      fit_(scene_.device().kernel(small_program(), "fit_guide")),
      pacer_(scene_),
      lesson_(std::make_unique<kernel::Lesson>()),
      findings_{scene_.device().allocate(kernel::NOTES * sizeof(unsigned)),
                for_each_cell(scene_.device(), sizeof(kernel::CellTally))},
      beliefs_(for_each_cell(scene_.device(), kernel::BINS * sizeof(glm::vec4))),
      spare_beliefs_(for_each_cell(scene_.device(), kernel::BINS * sizeof(glm::vec4))),
      spare_lights_(for_each_cell(scene_.device(), sizeof(kernel::CellLight))) {
    Device& device = scene_.device();
    const DeviceMap::Bins& bins = map.bins(device);
    kernel::Settings settings = scene_.settings();
    settings.guiding = {.texel_to_bin = bins.texel_to_bin, .light = static_cast<float>(typical_light)};
    // On a GPU, every work-item waits while one of its neighbours traces a further ray.
    settings.guiding.most_shadow_rays = device.info().type == DeviceType::cpu ? 6 : 2;
    SceneBuffers buffers = scene_.buffers();
    buffers.map_bins = bins.tables;
    buffers.lesson = device.allocate(sizeof(kernel::Lesson));
    buffers.cell_of_place = device.allocate(sizeof lesson_->cell_of_place);
    buffers.cell_lights = for_each_cell(device, sizeof(kernel::CellLight));
    buffers.guide_tables = for_each_cell(device, sizeof(kernel::GuideTables));
    scene_ = scene_.with(settings, std::move(buffers));
    plan_next_lesson({});
    fit(false);
    plan_next_lesson({});
}

bool Guide::learn_round(const Observer& observer) {
    Device& device = scene_.device();
    device.fill(findings_.notes, 0);
    device.fill(findings_.tallies, 0);
    if (!trace_round(observer)) return false;
    fit(true);
    std::vector<unsigned> notes(kernel::NOTES);
    device.download(findings_.notes, notes);
    if (rounds_++ == 0) {
        kernel::Settings settings = scene_.settings();
        settings.guiding.grid = grid_around(std::exchange(notes, {}));
        scene_ = scene_.with(settings, scene_.buffers());
    }
    plan_next_lesson(notes);
    return true;
}

bool Guide::trace_round(const Observer& observer) {
    const unsigned paths = paths_in_first_round << rounds_;
    const unsigned most_pixels = std::min(paths / sample_groups, 1U << 16);
    kernel::Settings settings = scene_.settings();
    settings.camera = with_pixels(settings.camera, most_pixels);
    settings.guiding.is_learning = 1;
    // Paths that had the picture's own numbers would make the guide favour what they found, and that would be a bias.
    settings.seed = ~settings.seed * 0x9e3779b1U + rounds_;
    const DeviceScene learning = scene_.with(settings, scene_.buffers());

    const unsigned pixels = settings.camera.width * settings.camera.height;
    FilmBand film(scene_.device(), {.pixels = pixels});
    film.caustics(1);
    for (unsigned sample = 0; sample < paths / most_pixels; sample += sample_groups) {
        const auto launch = [&](unsigned first, unsigned end) {
            paths_.trace(learning, film, first, end, {sample, sample + sample_groups}, &findings_);
        };
        if (!pacer_.run(pixels, sample_groups, observer, launch)) return false;
    }
    return true;
}

void Guide::fit(bool has_earlier) {
    Device& device = scene_.device();
    const kernel::Settings& settings = scene_.settings();
    SceneBuffers buffers = scene_.buffers();
    std::swap(beliefs_, spare_beliefs_);
    std::swap(buffers.cell_lights, spare_lights_);
    // Always as many work-items, since some drivers build again for a much larger launch.
    device.launch(fit_, kernel::MOST_GUIDE_CELLS, std::min<std::size_t>(fit_.largest_group(), 8),
                  {cells_, has_earlier ? 1U : 0U, settings.guiding, settings.environment.u_shift,
                   settings.environment.intensity, buffers.map_bins, buffers.lesson, findings_.tallies, spare_beliefs_,
                   spare_lights_, beliefs_, buffers.cell_lights, buffers.guide_tables});
    device.write(buffers.cell_of_place, std::as_bytes(std::span(lesson_->cell_of_place)));
    scene_ = scene_.with(settings, std::move(buffers));
}

void Guide::plan_next_lesson(std::span<const unsigned> notes) {
    // Smaller cells follow the light more closely, but have fewer paths to learn from.
    const double paths = paths_in_first_round << rounds_;
    const double wanted = std::min(std::sqrt(paths), 0.9 * double{kernel::MOST_GUIDE_CELLS});
    cells_ = cut_into_cells(notes, static_cast<unsigned>(wanted), *lesson_);
    scene_.device().write(scene_.buffers().lesson, std::as_bytes(std::span(lesson_.get(), 1)));
}

}  // namespace ibl
