#include "render/film_band.hpp"

#include <algorithm>
#include <vector>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "image/lobe_layers.hpp"
#include "render/programs.hpp"
#include "render/variance.hpp"

namespace ibl {

FilmBand::FilmBand(Device& device, const kernel::Band& band, unsigned light_rows)
    : device_(device),
      band_(band),
      light_rows_(light_rows),
      light_sums_(light_rows == 0
                      ? device.allocate(0)
                      : device.allocate_zeros(sizeof(glm::vec4) * sample_groups * light_rows * band.pixels)),
      tallies_(device.allocate(bytes_per_pixel * band.pixels)),
      sample_counts_(device.allocate_zeros(sizeof(unsigned) * band.pixels)),
      unfinished_(device.allocate(0)),
      caustics_{device.allocate(0)} {}

unsigned FilmBand::most_pixels(const DeviceInfo& device) {
    // The host's memory has the picture to hold too. 1 GiB takes 3840 x 2160 in one band.
    const std::uint64_t share = device.shares_host_memory ? 1ULL << 30 : 8ULL << 30;
    return static_cast<unsigned>(std::min({share, device.largest_buffer_bytes, device.memory_bytes / 4}) /
                                 bytes_per_pixel);
}

unsigned FilmBand::most_pixels_now(const DeviceInfo& device) {
    if (!device.shares_host_memory) return most_pixels(device);
    // The rest is for caustics, and for a driver that still has kernels to compile.
    const std::uint64_t fitting = memory_left() / 3 / bytes_per_pixel;
    return static_cast<unsigned>(std::min<std::uint64_t>(std::max<std::uint64_t>(fitting, 4096), most_pixels(device)));
}

kernel::Launch FilmBand::launch_over_unfinished() const {
    const auto listed = static_cast<unsigned>(unfinished_.bytes() / sizeof(unsigned));
    return {.band = band_,
            .first_pixel = listed > 0 ? 0 : band_.first_pixel,
            .end_pixel = listed > 0 ? listed : band_.first_pixel + band_.pixels,
            .listed = listed > 0 ? 1U : 0U,
            .set_mask = std::max(caustics_.sets, 1U) - 1,
            .light_rows = light_rows_};
}

CausticPlanes& FilmBand::caustics(unsigned sets) {
    if (sets > caustics_.sets)
        caustics_ = {device_.allocate_zeros(sizeof(glm::vec4) * sets * band_.pixels * (1 + light_rows_)), sets};
    return caustics_;
}

void FilmBand::clear() { tallies_ = device_.allocate_zeros(tallies_.bytes()); }

std::vector<unsigned> FilmBand::read_sample_counts() const {
    std::vector<unsigned> counts(band_.pixels);
    device_.download(sample_counts_, counts);
    return counts;
}

void FilmBand::develop(Image& image) const {
    const auto rgb = std::span(image.rgb).subspan(3 * std::size_t{band_.first_pixel}, 3 * std::size_t{band_.pixels});
    const auto alpha = std::span(image.alpha).subspan(band_.first_pixel, band_.pixels);
    const Memory rgb_memory = device_.allocate_for(rgb);
    const Memory alpha_memory = device_.allocate_for(alpha);
    const Kernel resolve = device_.kernel(small_program(), "resolve_film");
    device_.launch(resolve, band_.pixels, plain_group_size(resolve),
                   {tallies_, sample_counts_, band_, rgb_memory, alpha_memory});
    device_.download(rgb_memory, rgb);
    device_.download(alpha_memory, alpha);
    if (VarianceView(image).layers().color) develop_variance(image);
    develop_light_rows(image);
}

void FilmBand::develop_light_rows(Image& image) const {
    const std::vector<Layer*> layers = summed_layers_of(image);
    if (layers.empty()) return;
    constexpr std::size_t strip_pixels = 1 << 16;
    const std::vector<unsigned> samples = read_sample_counts();
    std::array<BulkVector<glm::vec4>, sample_groups> sums;
    for (std::size_t first = 0; first < band_.pixels; first += strip_pixels) {
        const std::size_t count = std::min(strip_pixels, band_.pixels - first);
        for (std::size_t plane = 0; plane < sums.size(); ++plane) {
            sums[plane].resize(count * light_rows_);
            device_.download(light_sums_, sums[plane],
                             (plane * band_.pixels + first) * light_rows_ * sizeof(glm::vec4));
        }
        for (std::size_t i = 0; i < count * light_rows_; ++i) {
            glm::vec4 sum(0);
            for (const BulkVector<glm::vec4>& plane : sums) sum += plane[i];
            const std::size_t pixel = first + i / light_rows_;
            for (int c = 0; c < 3; ++c)
                layers[i % light_rows_]->values[3 * (band_.first_pixel + pixel) + c] =
                    sum[c] / static_cast<float>(std::max(samples[pixel], 1U));
        }
    }
}

/// On the host, where `merge` does the same with no device. In strips, since the sums are large.
void FilmBand::develop_variance(Image& image) const {
    constexpr std::size_t strip_pixels = 1 << 18;
    const VarianceView variance(image);
    std::array<BulkVector<kernel::Tally>, kernel::SAMPLE_GROUPS> tallies;
    std::vector<unsigned> samples;
    for (std::size_t first = 0; first < band_.pixels; first += strip_pixels) {
        samples.resize(std::min(strip_pixels, band_.pixels - first));
        device_.download(sample_counts_, samples, first * sizeof(unsigned));
        for (std::size_t group = 0; group < tallies.size(); ++group) {
            tallies[group].resize(samples.size());
            device_.download(tallies_, tallies[group], (group * band_.pixels + first) * sizeof(kernel::Tally));
        }
        parallel_for(samples.size(), 1 << 15, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const GroupCounts counts =
                    group_counts(std::array{SampleRange{band_.first_sample, band_.first_sample + samples[i]}});
                GroupMeans means{};
                for (std::size_t group = 0; group < means.size(); ++group) {
                    if (counts[group] == 0) continue;
                    means[group] =
                        (tallies[group][i].sum - tallies[group][i].excess) / static_cast<float>(counts[group]);
                }
                variance.set(band_.first_pixel + first + i, means, counts);
            }
        });
    }
}

}  // namespace ibl
