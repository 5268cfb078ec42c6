#pragma once

#include <algorithm>

#include "core/stopwatch.hpp"
#include "ibl/observer.hpp"
#include "render/device_scene.hpp"

namespace ibl {

/// Sizes launches so that each is short: for the progress bar, for interrupts, and for display drivers' watchdogs.
class Pacer {
public:
    /// A GPU gets longer, since it idles while the last work-groups of each launch finish.
    explicit Pacer(const DeviceScene& scene)
        : aimed_seconds_(scene.device().info().type == DeviceType::cpu ? 0.04 : 0.1),
          most_samples_(scene.launch_limits().samples),
          fewest_samples_(fewest_samples_for(scene.device().info())) {}

    /// In samples.
    double next_launch() const { return samples_; }

    void record(double samples, double seconds) {
        constexpr double largest_growth = 4;
        const double fitting = samples * aimed_seconds_ / std::max(seconds, 1e-6);
        // A short launch at the end of a pass says little unless it was slow.
        if (samples < samples_ / 2 && seconds < aimed_seconds_) return;
        samples_ = std::min({std::max(fitting, fewest_samples_), samples_ * largest_growth, most_samples_});
    }

    /// Calls `launch(first, end)` for runs of items that cover [0, count), each item of so many samples. False if the
    /// observer cancelled first.
    template <class Launch>
    bool run(std::size_t count, double samples_in_item, const Observer& observer, const Launch& launch) {
        for (std::size_t first = 0; first < count;) {
            if (observer.cancelled()) return false;
            const auto items = static_cast<std::size_t>(
                std::clamp(samples_ / samples_in_item, 1.0, static_cast<double>(count - first)));
            const Stopwatch watch;
            launch(static_cast<unsigned>(first), static_cast<unsigned>(first + items));
            record(static_cast<double>(items) * samples_in_item, watch.seconds());
            first += items;
        }
        return true;
    }

private:
    /// A GPU's launch lasts as long as its longest path, so one that does not fill the device is no shorter.
    static double fewest_samples_for(const DeviceInfo& device) {
        return device.type == DeviceType::cpu ? 1 << 12 : 0x1p14 * device.compute_units;
    }

    double aimed_seconds_;
    double most_samples_;
    double fewest_samples_;
    double samples_ = std::min(std::max(0x1p16, fewest_samples_), most_samples_);
};

}  // namespace ibl
