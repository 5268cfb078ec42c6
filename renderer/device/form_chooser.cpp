#include "device/form_chooser.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "core/hash.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "device/driver_crash.hpp"
#include "device/driver_faults.hpp"
#include "device/kernel_source.hpp"

namespace ibl {
namespace {

/// A new driver or a new release deserves a new try.
std::string key_of_limits(const DeviceInfo& device) {
    Hasher hasher;
    hasher.add(device.platform).add(device.name).add(device.version).add(device.driver_version);
    for (const EmbeddedFile& file : embedded_files()) hasher.add(file.content);
    return "forms-" + hasher.hex();
}

}  // namespace

std::string FormChooser::Limits::text() const {
    return fmt::format("{} {:d} {:d}", most_lanes, allows_images, is_news);
}

std::optional<FormChooser::Limits> FormChooser::Limits::parse(const std::string& text) {
    Limits limits;
    std::istringstream words(text);
    if (!(words >> limits.most_lanes >> limits.allows_images >> limits.is_news)) return std::nullopt;
    return limits.most_lanes == 1 || limits.most_lanes == 8 || limits.most_lanes == 16 ? std::optional(limits)
                                                                                       : std::nullopt;
}

FormChooser::FormChooser(const DeviceInfo& device, BinaryCache cache)
    : device_name_(device.name), cache_(std::move(cache)), key_(key_of_limits(device)) {
    // A restart does not rely on the cache, which may be read-only.
    const std::optional<std::string> handed_over = platform::environment_variable(restart_note_variable);
    const std::string text = handed_over ? *handed_over : cache_.find(key_).value_or("");
    limits_ = proven_ = Limits::parse(text).value_or(Limits());
}

KernelForm FormChooser::best(KernelForm fastest, const KernelFormRequest& insisted) const {
    if (!insisted.lanes) fastest.lanes = std::min(fastest.lanes, limits_.most_lanes);
    if (!insisted.storage && !limits_.allows_images) fastest.storage = MapTexture::buffer;
    return fastest;
}

std::optional<FormChooser::Limits> FormChooser::limits_without(const KernelForm& form,
                                                               const KernelFormRequest& insisted) const {
    if (!insisted.lanes && form.lanes > 1) return Limits{form.lanes > 8 ? 8 : 1, limits_.allows_images, true};
    if (!insisted.storage && form.storage == MapTexture::image) return Limits{limits_.most_lanes, false, true};
    return std::nullopt;
}

void FormChooser::use_first_that_builds(KernelForm fastest, const KernelFormRequest& insisted, const WarningSink& warn,
                                        const std::function<void(const KernelForm&)>& use) {
    for (;;) {
        const KernelForm form = best(fastest, insisted);
        const std::optional<Limits> next = limits_without(form, insisted);
        // If the last form fails too, the forms were not the cause, and nothing was learned.
        const auto unlearned = [&] { return proven_.is_news ? Limits() : proven_; };
        const std::string advice = insisted.lanes || insisted.storage
                                       ? "; or leave out --lanes and --texture, so that another form can be tried"
                                       : "";
        const std::string note = next.value_or(unlearned()).text();
        const CrashPlan plan(
            {.file = cache_.file_of(key_),
             .content = BinaryCache::entry_of(key_, note),
             .restart_note = next ? std::optional(note) : std::nullopt,
             .advice = next ? "; or run this again, which takes another form of the kernels" : advice});
        try {
            use(form);
            break;
        } catch (const CompilerError& error) {
            limits_ = next.value_or(proven_);
            if (next) continue;
            if (proven_.is_news) cache_.store(key_, unlearned().text());
            throw CompilerError(error.with_advice(advice));
        }
    }
    tell(warn);
}

void FormChooser::tell(const WarningSink& warn) {
    const bool is_news = limits_.is_news;
    const bool tells = is_news && warn;
    if (tells) limits_.is_news = false;
    if (is_news) cache_.store(key_, limits_.text());
    proven_ = limits_;
    if (!tells) return;
    std::string form = limits_.most_lanes < 16 ? fmt::format(" --lanes {}", limits_.most_lanes) : "";
    if (!limits_.allows_images) form += " --texture buffer";
    const std::optional<std::filesystem::path> file = cache_.file_of(key_);
    warn(fmt::format(
        "the driver of {} could not build the fastest form of the kernels, so they now run as with{}{}", device_name_,
        form,
        file ? fmt::format(". This is remembered until the driver or ibl-render is updated, or {} is deleted",
                           to_utf8(*file))
             : ""));
}

}  // namespace ibl
