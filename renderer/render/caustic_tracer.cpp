#include "render/caustic_tracer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace ibl {
namespace {

/// A tiny picture is lit as if it had this many rows, or its photons would be few and as large as its objects.
constexpr unsigned fewest_rows = 96;
constexpr double most_paths_in_set = 1 << 21;
constexpr double paths_for_each_pixel = 0.4;

kernel::PhotonSets layout_for(const kernel::Camera& camera) {
    const double enlarged = std::max(1.0, double{fewest_rows} / std::max(camera.height, camera.width / 4));
    const double width = camera.width * enlarged;
    const double height = camera.height * enlarged;
    const double paths = std::clamp<double>(width * height * paths_for_each_pixel, 1 << 12, most_paths_in_set);
    const auto bits_for = [](double pixels) {
        return static_cast<unsigned>(std::clamp(std::ceil(std::log2(pixels / 1.5)), 3.0, 11.0));
    };
    return {
        .paths = static_cast<unsigned>(paths) / 64 * 64, .column_bits = bits_for(width), .row_bits = bits_for(height)};
}

float pixel_size_of(const kernel::Camera& camera) {
    const float size = camera.projection == kernel::PROJECTION_PANORAMA
                           ? std::numbers::pi_v<float> / static_cast<float>(camera.height)
                           : camera.pixel_size;
    const float shrunk =
        size * std::min(1.0F, static_cast<float>(std::max(camera.height, camera.width / 4)) / fewest_rows);
    constexpr float widest_angle = 0.03F;  // the kernels take a photon for small beside its distance
    return camera.projection == kernel::PROJECTION_ORTHOGRAPHIC ? shrunk : std::min(shrunk, widest_angle);
}

unsigned set_of(unsigned sample) { return sample / kernel::SAMPLES_IN_ROUND * sample_groups + sample % sample_groups; }

}  // namespace

CausticTracer::CausticTracer(Stage& stage, const Observer& observer)
    : stage_(stage),
      layout_(layout_for(stage.settings().camera)),
      tracing_{stage.device().kernel(tracer_program("photons.cl", stage.form(), stage.features()), "trace_photons"),
               Pacer(stage)},
      gathering_{stage.device().kernel(tracer_program("gather.cl", stage.form(), stage.features()), "gather_caustics"),
                 tracing_.pacer},
      glints_(stage, observer) {
    Device& device = stage.device();
    // Launches must not be too small: a GPU needs millions of paths at once.
    const std::size_t photon_bytes = sizeof(kernel::Photon) * kernel::PHOTONS_OF_PATH * layout_.paths;
    const bool is_cpu = device.info().type == DeviceType::cpu;
    const std::size_t room = std::min<std::size_t>(device.info().memory_bytes / 16, is_cpu ? 1 << 24 : 1 << 29);
    sets_at_once_ = static_cast<unsigned>(std::clamp<std::size_t>(room / photon_bytes, 1, is_cpu ? sample_groups : 32));
    photons_ = device.allocate_for_random_reads(photon_bytes * sets_at_once_);
    cells_ = device.allocate((sizeof(int) * sets_at_once_) << (layout_.column_bits + layout_.row_bits));
    crowds_ = device.allocate(cells_.bytes());
    homes_ = device.allocate(photons_.bytes() / sizeof(kernel::Photon) * sizeof(int));
    link_ = device.kernel(tracer_program("photons.cl", stage.form(), stage.features()), "link_photons");

    // The true ratio of densities has (pi radius)^2 too. Leaving it out favours paths, which blur nothing and cost
    // less.
    const double photons_a_sample = static_cast<double>(layout_.paths) / (1 << kernel::SET_SAMPLE_BITS);
    stage.set_photon_size(pixel_size_of(stage.settings().camera), static_cast<float>(photons_a_sample));
    stage.aim_photons_near(survey());
    if (stage.settings().caustics.large_probability > 0) stage.set_photon_source(typical_source(survey_sources()));
    // Some drivers finish a build only at the first launch, and build again for a much larger one.
    device.launch(link_, homes_.bytes() / sizeof(int), plain_group_size(link_),
                  {0U, photons_, homes_, crowds_, cells_});
    stage.run(tracing_.kernel, 1, {layout_, photons_, homes_, crowds_});
}

std::vector<glm::vec3> CausticTracer::survey() {
    constexpr unsigned side = 32;
    const kernel::Camera& camera = stage_.settings().camera;
    std::vector<unsigned> pixels;
    for (unsigned y = 1; y < 2 * side; y += 2) {
        for (unsigned x = 1; x < 2 * side; x += 2)
            pixels.push_back(y * camera.height / (2 * side) * camera.width + x * camera.width / (2 * side));
    }
    Device& device = stage_.device();
    std::vector<glm::vec4> landings(pixels.size());
    const Memory results = device.upload(landings);
    kernel::PhotonSets sets = layout_;
    sets.end_item = side * side / stage_.form().lanes;
    device.fill(cells_, -1);
    stage_.run(gathering_.kernel, sets.end_item,
               {sets, photons_, cells_, kernel::Launch{.end_pixel = side * side, .listed = 1}, device.upload(pixels),
                results, 1});
    device.download(results, landings);
    std::vector<glm::vec3> receivers;
    for (const glm::vec4& landing : landings) {
        if (landing.w > 0) receivers.emplace_back(landing);
    }
    return receivers;
}

std::vector<glm::vec4> CausticTracer::survey_sources() {
    constexpr unsigned count = 256;
    Device& device = stage_.device();
    Kernel kernel = device.kernel(tracer_program("sources.cl", stage_.form(), stage_.features()), "survey_sources");
    std::vector<glm::vec4> sources(count);
    const Memory results = device.upload(sources);
    stage_.run(kernel, count / stage_.form().lanes, {count, results});
    device.download(results, sources);
    return sources;
}

unsigned CausticTracer::sets_at_hand(unsigned pixels) const {
    // More of them allow longer passes, which matter most to a GPU.
    const DeviceInfo& device = stage_.device().info();
    const std::size_t room = device.type == DeviceType::cpu
                                 ? 1 << 24
                                 : std::min<std::size_t>(device.memory_bytes / 16, device.largest_buffer_bytes);
    const std::size_t most = device.type == DeviceType::cpu ? 16 : 64;
    return static_cast<unsigned>(
        std::bit_floor(std::clamp<std::size_t>(room / sizeof(glm::vec4) / pixels, sample_groups, most)));
}

bool CausticTracer::light(FilmBand& film, SampleRange samples, const Observer& observer) {
    const unsigned first = samples.first / kernel::SAMPLES_IN_ROUND * sample_groups;
    const unsigned last = samples.end - 1;
    const unsigned end =
        1 + (last % kernel::SAMPLES_IN_ROUND < sample_groups ? set_of(last) : set_of(last) | (sample_groups - 1));
    CausticPlanes& planes = film.caustics(std::max(sets_at_hand(film.band().pixels), std::bit_ceil(end - first)));
    const unsigned first_lacking = std::max(planes.end_set, first);
    for (unsigned set = first_lacking; set < end; set += sets_at_once_) {
        if (!light_by(film, set, std::min(sets_at_once_, end - set), observer)) return false;
    }
    if (first_lacking < end && !glints_.add_to(film, first_lacking, end - first_lacking, observer)) return false;
    planes.end_set = std::max(planes.end_set, end);
    return true;
}

bool CausticTracer::light_by(FilmBand& film, unsigned first_set, unsigned sets, const Observer& observer) {
    kernel::PhotonSets layout = layout_;
    layout.first_set = first_set;
    const kernel::Launch pixels = film.launch_over_unfinished();
    const unsigned lanes = stage_.form().lanes;
    stage_.device().fill(cells_, -1);
    stage_.device().fill(crowds_, 0);
    const auto part = [&](unsigned first, unsigned end) {
        layout.first_item = first;
        layout.end_item = end;
        return layout;
    };
    const auto trace = [&](unsigned first, unsigned end) {
        stage_.run(tracing_.kernel, end - first, {part(first, end), photons_, homes_, crowds_});
    };
    const auto gather = [&](unsigned first, unsigned end) {
        stage_.run(gathering_.kernel, end - first,
                   {part(first, end), photons_, cells_, pixels, film.unfinished(), film.caustics().light, 0});
    };
    const std::size_t paths = stage_.settings().caustics.targets > 0 ? std::size_t{sets} * layout.paths : 0;
    if (!tracing_.pacer.run(paths / lanes, lanes, observer, trace)) return false;
    const auto slots = static_cast<unsigned>(paths * kernel::PHOTONS_OF_PATH);
    stage_.device().launch(link_, slots, plain_group_size(link_), {slots, photons_, homes_, crowds_, cells_});
    return gathering_.pacer.run(sets * std::size_t{(pixels.end_pixel - pixels.first_pixel + lanes - 1) / lanes}, lanes,
                                observer, gather);
}

}  // namespace ibl
