#pragma once

#include "device/device.hpp"
#include "image/image.hpp"
#include "shared/film.h"

namespace ibl {

/// The running sums of a run of pixels, on the device.
class FilmBand {
public:
    static constexpr std::size_t bytes_per_pixel = sizeof(kernel::Tally) * kernel::SAMPLE_GROUPS;

    FilmBand(Device& device, const kernel::Band& band);

    const kernel::Band& band() const { return band_; }
    const Memory& tallies() const { return tallies_; }
    const Memory& sample_counts() const { return sample_counts_; }

    /// Writes the band's pixels of `image`, and of the variance layers that it has.
    void develop(Image& image) const;

private:
    void develop_variance(Image& image) const;

    Device& device_;
    kernel::Band band_;
    Memory tallies_;
    Memory sample_counts_;
};

}  // namespace ibl
