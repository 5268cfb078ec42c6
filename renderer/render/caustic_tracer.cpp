#include "render/caustic_tracer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/stopwatch.hpp"

namespace ibl {
namespace {

/// A tiny picture is lit as if it had this many rows, or its photons would be few and as large as its objects.
constexpr unsigned fewest_rows = 96;
constexpr double most_paths_in_set = 1 << 21;
double tune(const char* n, double v) {
    const char* e = getenv(n);
    return e ? atof(e) : v;
}

kernel::PhotonSets layout_for(const kernel::Camera& camera) {
    const double enlarged = std::max(1.0, double{fewest_rows} / std::max(camera.height, camera.width / 4));
    const double width = camera.width * enlarged;
    const double height = camera.height * enlarged;
    const double paths = std::clamp<double>(width * height * tune("PP", 0.5), 1 << 12, most_paths_in_set);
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
    return (camera.projection == kernel::PROJECTION_ORTHOGRAPHIC ? shrunk : std::min(shrunk, widest_angle)) *
           tune("RR", 1);
}

unsigned set_of(unsigned sample) { return sample / kernel::SAMPLES_IN_ROUND * sample_groups + sample % sample_groups; }

}  // namespace

CausticTracer::CausticTracer(Stage& stage)
    : stage_(stage),
      layout_(layout_for(stage.settings().camera)),
      tracing_{stage.device().kernel(tracer_program("photons.cl", stage.form(), stage.features()), "trace_photons"),
               Pacer(stage.device().info())},
      gathering_{stage.device().kernel(tracer_program("gather.cl", stage.form(), stage.features()), "gather_caustics"),
                 tracing_.pacer} {
    Device& device = stage.device();
    // A GPU needs much work at once, whereas a CPU is fastest while a set fits its caches.
    const std::size_t photon_bytes = sizeof(kernel::Photon) * kernel::PHOTONS_OF_PATH * layout_.paths;
    const std::size_t room = std::min<std::size_t>(device.info().memory_bytes / 16, 1 << 29);
    if (device.info().type != DeviceType::cpu)
        sets_at_once_ = static_cast<unsigned>(std::clamp<std::size_t>(room / photon_bytes, 1, 32));
    photons_ = device.allocate_for_random_reads(photon_bytes * sets_at_once_);
    cells_ = device.allocate((sizeof(int) * sets_at_once_) << (layout_.column_bits + layout_.row_bits));

    // One gathering stands for several samples, and a photon blurs: so paths are favoured where both would do.
    const double photons_a_sample = static_cast<double>(layout_.paths) / (1 << kernel::SET_SAMPLE_BITS);
    stage.set_photon_size(pixel_size_of(stage.settings().camera), static_cast<float>(photons_a_sample * tune("KK", 1)));
    stage.aim_photons_near(survey());
    stage.run(tracing_.kernel, 1, {layout_, photons_, cells_});  // some drivers finish a build only at the first launch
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
    sets.cell_size = 1;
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
    if (stage_.settings().caustics.targets == 0) return true;
    for (planes.end_set = std::max(planes.end_set, first); planes.end_set < end;) {
        const unsigned sets = std::min(sets_at_once_, end - planes.end_set);
        if (!light_by(film, planes.end_set, sets, observer)) return false;
        planes.end_set += sets;
    }
    return true;
}

template <class Launch>
bool CausticTracer::run_paced(Pacer& pacer, kernel::PhotonSets sets, std::size_t items, const Observer& observer,
                              const Launch& launch) {
    const int lanes = stage_.form().lanes;
    while (sets.end_item < items) {
        if (observer.cancelled()) return false;
        sets.first_item = sets.end_item;
        sets.end_item += static_cast<unsigned>(
            std::clamp<double>(pacer.next_launch() / lanes, 1, static_cast<double>(items - sets.first_item)));
        const Stopwatch watch;
        launch(sets, sets.end_item - sets.first_item);
        pacer.record(static_cast<double>(sets.end_item - sets.first_item) * lanes, watch.seconds());
    }
    return true;
}

bool CausticTracer::light_by(FilmBand& film, unsigned first_set, unsigned sets, const Observer& observer) {
    kernel::PhotonSets layout = layout_;
    layout.first_set = first_set;
    const unsigned round = first_set / sample_groups;
    layout.cell_size =
        std::max(2.2F * FIRST_PHOTON_RADIUS * std::pow(static_cast<float>(round + 1), PHOTON_RADIUS_POWER), 1.5F);
    const kernel::Launch pixels = film.launch_over_unfinished();
    const std::size_t lanes = stage_.form().lanes;
    stage_.device().fill(cells_, -1);
    const auto trace = [&](const kernel::PhotonSets& part, std::size_t items) {
        stage_.run(tracing_.kernel, items, {part, photons_, cells_});
    };
    const auto gather = [&](const kernel::PhotonSets& part, std::size_t items) {
        stage_.run(gathering_.kernel, items,
                   {part, photons_, cells_, pixels, film.unfinished(), film.caustics().light, 0});
    };
    return run_paced(tracing_.pacer, layout, std::size_t{sets} * layout.paths / lanes, observer, trace) &&
           run_paced(gathering_.pacer, layout, sets * ((pixels.end_pixel - pixels.first_pixel + lanes - 1) / lanes),
                     observer, gather);
}

}  // namespace ibl
