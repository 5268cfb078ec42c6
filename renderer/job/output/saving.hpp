#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "image/image_file.hpp"

namespace ibl {

/// The files of one job. A failure is kept until all have been tried, so that it costs no other file.
class Saving {
public:
    /// `earlier_fault`, unless it is empty, is one that did not stop the job.
    explicit Saving(std::string earlier_fault = "");

    /// False if `write` threw.
    bool attempt(const std::filesystem::path& file, const std::function<void()>& write);

    /// If an attempt failed and no file holds the radiance, writes `image` to the system's temporary folder.
    void rescue(const Image& image, const std::filesystem::path& named_after);

    bool has_faults() const { return !faults_.empty(); }

    /// Throws if there are faults: DeviceError if one was the device's, else InputError. It says what was saved.
    void finish() const;

private:
    std::vector<std::string> faults_;
    std::vector<std::filesystem::path> saved_;
    bool attempt_failed_ = false;
    bool device_failed_ = false;
};

}  // namespace ibl
