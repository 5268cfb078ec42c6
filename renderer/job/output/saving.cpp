#include "job/output/saving.hpp"

#include <algorithm>
#include <new>
#include <random>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {

Saving::Saving(std::string earlier_fault) {
    if (!earlier_fault.empty()) faults_.push_back(std::move(earlier_fault));
}

bool Saving::attempt(const std::filesystem::path& file, const std::function<void()>& write) {
    try {
        write();
        saved_.push_back(file);
        return true;
    } catch (const DeviceError& error) {
        device_failed_ = true;
        faults_.push_back(fmt::format("{}: cannot be made: {}", to_utf8(file), error.what()));
    } catch (const std::bad_alloc&) {
        faults_.push_back(fmt::format("{}: cannot be written: there is not enough memory", to_utf8(file)));
    } catch (const std::exception& error) {
        faults_.emplace_back(error.what());
    }
    attempt_failed_ = true;
    return false;
}

void Saving::rescue(const Image& image, const std::filesystem::path& named_after) {
    if (!attempt_failed_ || std::ranges::any_of(saved_, is_linear, output_format)) return;
    std::error_code none;
    std::filesystem::path file = std::filesystem::temp_directory_path(none) / named_after.stem();
    file += fmt::format(".rescued-{:08x}.exr", std::random_device()());
    attempt(file, [&] { write_image(file, image, Precision::full, Observer().warn); });
}

void Saving::finish() const {
    if (faults_.empty()) return;
    std::vector<std::string> names(saved_.size());
    std::ranges::transform(saved_, names.begin(), to_utf8);
    std::string message = fmt::format("{}", fmt::join(faults_, "; "));
    if (!names.empty()) message += fmt::format(". Saved: {}", fmt::join(names, ", "));
    if (device_failed_) throw DeviceError(message);
    throw InputError(message);
}

}  // namespace ibl
