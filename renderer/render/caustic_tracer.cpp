#include "render/caustic_tracer.hpp"

#include <algorithm>
#include <bit>

namespace ibl {
namespace {

unsigned set_of(unsigned sample) { return sample / kernel::SAMPLES_IN_ROUND * sample_groups + sample % sample_groups; }

}  // namespace

CausticTracer::CausticTracer(const Stage& stage, const PixelRegion& region)
    : aimed_(aim_photons_at_view(stage)),
      layout_(aimed_.layout),
      tracing_{scene().caustic_kernel(kernel::TASK_PHOTONS), Pacer(scene())},
      gathering_{scene().caustic_kernel(kernel::TASK_GATHER), tracing_.pacer},
      link_(scene().device().kernel(small_program(), "link_photons")),
      glints_(scene(), region) {
    Device& device = scene().device();
    // Launches must not be too small: a GPU needs millions of paths at once.
    const std::size_t photon_bytes = sizeof(kernel::Photon) * kernel::PHOTONS_OF_PATH * layout_.paths;
    const bool is_cpu = device.info().type == DeviceType::cpu;
    const std::size_t room = std::min<std::size_t>(device.info().memory_bytes / 16, is_cpu ? 1 << 24 : 1 << 29);
    sets_at_once_ = static_cast<unsigned>(std::clamp<std::size_t>(room / photon_bytes, 1, is_cpu ? sample_groups : 32));
    const std::size_t slots = photon_bytes * sets_at_once_ / sizeof(kernel::Photon);
    layout_.origins_at = static_cast<unsigned>(slots * sizeof(kernel::Photon) / sizeof(int));
    photons_ = device.allocate_for_random_reads(
        slots * (sizeof(kernel::Photon) + (stage.light_groups() > 0 ? sizeof(int) : 0)));
    cells_ = device.allocate((sizeof(int) * sets_at_once_) << (layout_.column_bits + layout_.row_bits));
    crowds_ = device.allocate(cells_.bytes());
    homes_ = device.allocate(slots * sizeof(int));
    // Some drivers finish a build only at the first launch, and build again for a much larger one.
    device.launch(link_, homes_.bytes() / sizeof(int), plain_group_size(link_),
                  {0U, photons_, homes_, crowds_, cells_});
    scene().run_task(tracing_.kernel, {}, {});
}

unsigned CausticTracer::sets_at_hand(const FilmBand& film) const {
    const std::size_t rows = std::size_t{film.band().pixels} * (1 + film.light_rows());
    // More of them allow longer passes, which matter most to a GPU.
    const DeviceInfo& device = scene().device().info();
    const std::size_t room = device.type == DeviceType::cpu
                                 ? 1 << 24
                                 : std::min<std::size_t>(device.memory_bytes / 16, device.largest_buffer_bytes);
    const std::size_t most = device.type == DeviceType::cpu ? 16 : 64;
    return static_cast<unsigned>(
        std::bit_floor(std::clamp<std::size_t>(room / sizeof(glm::vec4) / rows, sample_groups, most)));
}

bool CausticTracer::light(FilmBand& film, SampleRange samples, const Observer& observer) {
    const unsigned first = samples.first / kernel::SAMPLES_IN_ROUND * sample_groups;
    const unsigned last = samples.end - 1;
    const unsigned end =
        1 + (last % kernel::SAMPLES_IN_ROUND < sample_groups ? set_of(last) : set_of(last) | (sample_groups - 1));
    CausticPlanes& planes = film.caustics(std::max(sets_at_hand(film), std::bit_ceil(end - first)));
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
    const unsigned lanes = scene().lanes();
    scene().device().fill(cells_, -1);
    scene().device().fill(crowds_, 0);
    const auto trace = [&](unsigned first, unsigned end) {
        scene().run_task(
            tracing_.kernel,
            {.kind = kernel::TASK_PHOTONS, .first_item = first, .end_item = end, .sets = layout, .pixels = pixels},
            {photons_, homes_, crowds_});
    };
    const auto gather = [&](unsigned first, unsigned end) {
        scene().run_task(
            gathering_.kernel,
            {.kind = kernel::TASK_GATHER, .first_item = first, .end_item = end, .sets = layout, .pixels = pixels},
            {photons_, cells_, film.unfinished(), film.caustics().light});
    };
    const std::size_t paths = scene().settings().caustics.targets > 0 ? std::size_t{sets} * layout.paths : 0;
    if (!tracing_.pacer.run(paths / lanes, lanes, observer, trace)) return false;
    const auto slots = static_cast<unsigned>(paths * kernel::PHOTONS_OF_PATH);
    scene().device().launch(link_, slots, plain_group_size(link_), {slots, photons_, homes_, crowds_, cells_});
    return gathering_.pacer.run(sets * std::size_t{(pixels.end_pixel - pixels.first_pixel + lanes - 1) / lanes}, lanes,
                                observer, gather);
}

}  // namespace ibl
