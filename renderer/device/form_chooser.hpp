#pragma once

#include <functional>
#include <optional>
#include <string>

#include "device/binary_cache.hpp"
#include "device/device_info.hpp"
#include "ibl/observer.hpp"
#include "ibl/options.hpp"

namespace ibl {

/// One of the forms in which the same kernel source is built.
struct KernelForm {
    int lanes = 1;
    MapTexture storage = MapTexture::buffer;

    bool operator==(const KernelForm&) const = default;
};

/// What the user insists on. The rest is whatever is fastest on the device.
struct KernelFormRequest {
    std::optional<int> lanes;
    std::optional<MapTexture> storage;
};

/// Steers round the forms that a driver's compiler cannot build: from 16 lanes to 8 to 1, and from an image to a
/// buffer. What it learns is kept in the cache, for this driver and these kernels.
class FormChooser {
public:
    FormChooser(const DeviceInfo& device, BinaryCache cache);

    /// The nearest to `fastest` that is not known to fail.
    KernelForm best(KernelForm fastest, const KernelFormRequest& insisted = {}) const;

    /// Calls `use` with the best form, and again with the next for as long as the driver fails to build it. Throws
    /// DeviceError if none is left. If the driver crashes, the next form is left for the next run. The first call that
    /// succeeds with a `warn` tells it what was given up.
    void use_first_that_builds(KernelForm fastest, const KernelFormRequest& insisted, const WarningSink& warn,
                               const std::function<void(const KernelForm&)>& use);

private:
    struct Limits {
        int most_lanes = 16;
        bool allows_images = true;
        bool is_news = false;  ///< the user has not been told

        std::string text() const;
        static std::optional<Limits> parse(const std::string& text);
    };

    std::optional<Limits> limits_without(const KernelForm& form, const KernelFormRequest& insisted) const;
    void tell(const WarningSink& warn);

    std::string device_name_;
    BinaryCache cache_;
    std::string key_;
    Limits limits_;
    Limits proven_;  ///< as they were when kernels last ran, or at the start
};

}  // namespace ibl
