#pragma once

#include <algorithm>

namespace ibl {

/// Sizes launches so that each is short: for the progress bar, for interrupts, and for display drivers' watchdogs.
class Pacer {
public:
    /// In samples.
    double next_launch() const { return samples_; }

    void record(double samples, double seconds) {
        // The sky can be many times cheaper than what lies below it, so the aim is low and growth is gradual.
        constexpr double aimed_seconds = 0.04;
        constexpr double largest_growth = 4;
        const double fitting = samples * aimed_seconds / std::max(seconds, 1e-6);
        // A short launch at the end of a pass says little unless it was slow.
        if (samples < samples_ / 2 && seconds < aimed_seconds) return;
        samples_ = std::clamp(fitting, fewest_samples, samples_ * largest_growth);
    }

private:
    static constexpr double fewest_samples = 1 << 12;
    double samples_ = 1 << 16;
};

}  // namespace ibl
