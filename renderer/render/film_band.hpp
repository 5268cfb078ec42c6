#pragma once

#include <array>
#include <vector>

#include "device/device.hpp"
#include "image/image.hpp"
#include "shared/film.h"

namespace ibl {

constexpr unsigned sample_groups = kernel::SAMPLE_GROUPS;

/// What photons bring to each pixel, a plane for each of the latest sets.
struct CausticPlanes {
    Memory light;
    unsigned sets = 0;     ///< a power of two: a set's plane is its number modulo this
    unsigned end_set = 0;  ///< those before it have been gathered
};

/// The running sums of a run of pixels, on the device.
class FilmBand {
public:
    static constexpr std::size_t bytes_per_pixel = sizeof(kernel::Tally) * kernel::SAMPLE_GROUPS;

    /// The most pixels that a band should have on this device.
    static unsigned most_pixels(const DeviceInfo& device);
    /// Fewer, where the device works in the host's memory and little of that is left.
    static unsigned most_pixels_now(const DeviceInfo& device);

    FilmBand(Device& device, const kernel::Band& band, unsigned light_rows = 0);

    /// Rendering does not need it, but a file should not receive whatever the memory held before.
    void clear();

    const kernel::Band& band() const { return band_; }
    const Memory& tallies() const { return tallies_; }
    unsigned light_rows() const { return light_rows_; }
    const Memory& light_sums() const { return light_sums_; }
    const Memory& sample_counts() const { return sample_counts_; }

    /// From now on, launches count places in this list of pixels instead of the pixels themselves.
    void restrict_to(const std::vector<unsigned>& pixels) { unfinished_ = device_.upload(pixels); }
    const Memory& unfinished() const { return unfinished_; }

    /// With all pixels that are unfinished, and no samples yet.
    kernel::Launch launch_over_unfinished() const;

    const CausticPlanes& caustics() const { return caustics_; }
    /// With room for at least so many sets. New planes are dark.
    CausticPlanes& caustics(unsigned sets);

    std::vector<unsigned> read_sample_counts() const;

    /// All that a checkpoint must keep.
    std::array<Memory, 3> state() const { return {sample_counts_, tallies_, light_sums_}; }

    /// Writes the band's pixels of `image`, and of the layers of variance and of light that it has.
    void develop(Image& image) const;

private:
    void develop_variance(Image& image) const;
    void develop_light_rows(Image& image) const;

    Device& device_;
    kernel::Band band_;
    unsigned light_rows_;
    Memory light_sums_;
    Memory tallies_;
    Memory sample_counts_;
    Memory unfinished_;
    CausticPlanes caustics_;
};

}  // namespace ibl
