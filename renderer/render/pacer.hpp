#pragma once

#include <algorithm>

#include "device/device_info.hpp"

namespace ibl {

/// Sizes launches so that each is short: for the progress bar, for interrupts, and for display drivers' watchdogs.
class Pacer {
public:
    /// The sky can be many times cheaper than what lies below it, so the aim is low. A GPU gets longer, since it idles
    /// while the last work-groups of each launch finish.
    explicit Pacer(const DeviceInfo& device) : aimed_seconds_(device.type == DeviceType::cpu ? 0.04 : 0.1) {}

    /// In samples.
    double next_launch() const { return samples_; }

    void record(double samples, double seconds) {
        constexpr double largest_growth = 4;
        const double fitting = samples * aimed_seconds_ / std::max(seconds, 1e-6);
        // A short launch at the end of a pass says little unless it was slow.
        if (samples < samples_ / 2 && seconds < aimed_seconds_) return;
        samples_ = std::clamp(fitting, fewest_samples, samples_ * largest_growth);
    }

private:
    static constexpr double fewest_samples = 1 << 12;
    double aimed_seconds_;
    double samples_ = 1 << 16;
};

}  // namespace ibl
