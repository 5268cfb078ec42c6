#include "post/denoiser.hpp"

#include <algorithm>
#include <filesystem>
#include <span>
#include <vector>

#include <thread>

#include <fmt/format.h>

#include "core/platform.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

constexpr int oidn_major_version = 2;
constexpr int tbb_major_version = 12;
constexpr int oidn_cpu_device = 1;           // OIDN_DEVICE_TYPE_CPU
constexpr int oidn_three_floats = 3;         // OIDN_FORMAT_FLOAT3
constexpr int oidn_memory_megabytes = 1024;  // a film that needs more is filtered in overlapping tiles

std::filesystem::path oidn_path() {
    if (const auto chosen = platform::environment_variable("IBL_OIDN_LIBRARY")) return path_from_utf8(*chosen);
    std::filesystem::path name = platform::library_file_name("OpenImageDenoise", oidn_major_version);
    for (const auto& folder : {platform::program_folder(), platform::data_folder()}) {
        // The second is conda's layout on Windows.
        for (const char* libraries : {"oidn/lib", "oidn/Library/bin"}) {
            std::error_code ignored;
            if (folder && std::filesystem::exists(*folder / libraries / name, ignored))
                return *folder / libraries / name;
        }
    }
    return name;
}

bool try_to_load(const std::filesystem::path& library) {
    try {
        platform::load_library(library);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// conda-forge's TBB needs a newer C++ runtime than Debian 12's, which this program has loaded already. The system's
/// TBB serves as well, and OIDN uses whichever was loaded first.
void* load_oidn() {
    const std::filesystem::path path = oidn_path();
    const std::string tbb = platform::library_file_name("tbb", tbb_major_version);
    if (!try_to_load(path.parent_path() / tbb)) try_to_load(tbb);
    return platform::load_library(path);
}

std::string oidn_advice() {
    if (platform::environment_variable("IBL_OIDN_LIBRARY")) {
        return fmt::format("Set IBL_OIDN_LIBRARY to the path of {}, or unset it.",
                           platform::library_file_name("OpenImageDenoise", oidn_major_version));
    }
    return fmt::format(
        "Install it with `micromamba create -p \"{}\" -c conda-forge openimagedenoise` (or conda), or from your "
        "distribution, or set IBL_OIDN_LIBRARY to the library's path.",
        to_utf8(platform::data_folder().value_or(platform::program_folder().value_or("")) / "oidn"));
}

/// A function of a loaded library, which takes the type of the pointer that it initialises.
struct LibraryFunction {
    void* library;
    const char* name;

    template <class Function>
    operator Function*() const {
        void* address = platform::find_function(library, name);
        if (address == nullptr) throw InputError(fmt::format("the library has no function {}", name));
        return reinterpret_cast<Function*>(address);
    }
};

/// The filter would smear a faint glow into these, which shows when the image is laid over another.
std::vector<bool> find_empty_pixels(const Image& image) {
    std::vector<bool> is_empty(image.pixel_count());
    for (std::size_t pixel = 0; pixel < is_empty.size(); ++pixel) {
        is_empty[pixel] = image.opacity(pixel) == 0 && image.color(pixel) == Color(0);
    }
    return is_empty;
}

/// Keeps the filter away from white, where it clips.
constexpr float shadow_scale = 0.8F;

/// The most that a filtered alpha may be: what its neighbours have, so a shadow does not spread into clear parts. A
/// clear pixel on the border stays clear.
std::vector<float> alpha_of_neighbours(const Image& image) {
    constexpr int reach = 2;
    std::vector<float> most(image.pixel_count());
    const auto at = [&](int x, int y) { return static_cast<std::size_t>(y) * image.width + x; };
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const bool on_border = x == 0 || y == 0 || x == image.width - 1 || y == image.height - 1;
            if (on_border && image.alpha[at(x, y)] == 0) continue;
            for (int v = std::max(y - reach, 0); v <= std::min(y + reach, image.height - 1); ++v) {
                for (int u = std::max(x - reach, 0); u <= std::min(x + reach, image.width - 1); ++u)
                    most[at(x, y)] = std::max(most[at(x, y)], std::min(image.alpha[at(u, v)], 1.0F));
            }
        }
    }
    return most;
}

}  // namespace

/// The part of oidn.h that we call, and a device.
struct Denoiser::Library {
    using Handle = void*;
    using Owner = std::unique_ptr<void, void (*)(Handle)>;

    void* library = load_oidn();
    Handle (*new_device)(int type) = find("oidnNewDevice");
    void (*set_device_bool)(Handle, const char* name, bool) = find("oidnSetDeviceBool");
    void (*commit_device)(Handle) = find("oidnCommitDevice");
    int (*take_error)(Handle, const char** message) = find("oidnGetDeviceError");
    void (*release_device)(Handle) = find("oidnReleaseDevice");
    Handle (*new_filter)(Handle, const char* type) = find("oidnNewFilter");
    void (*set_image)(Handle, const char* name, const void* pixels, int format, std::size_t width, std::size_t height,
                      std::size_t offset, std::size_t pixel_stride,
                      std::size_t row_stride) = find("oidnSetSharedFilterImage");
    void (*set_bool)(Handle, const char* name, bool) = find("oidnSetFilterBool");
    void (*set_int)(Handle, const char* name, int) = find("oidnSetFilterInt");
    void (*set_monitor)(Handle, bool (*goes_on)(const void* own, double share),
                        const void* own) = find("oidnSetFilterProgressMonitorFunction");
    void (*commit_filter)(Handle) = find("oidnCommitFilter");
    void (*execute_filter)(Handle) = find("oidnExecuteFilter");
    void (*release_filter)(Handle) = find("oidnReleaseFilter");
    Owner device{new_device(oidn_cpu_device), release_device};

    Library() {
        if (!device) throw InputError("it cannot use this CPU, or it lacks TBB (on Debian, the package libtbb12)");
        // Renders that run side by side would all be pinned to the same cores.
        set_device_bool(device.get(), "setAffinity", false);
        commit_device(device.get());
        check();
    }

    LibraryFunction find(const char* name) const { return {library, name}; }

    /// Throws the first error since the last check.
    void check() const {
        const char* message = nullptr;
        if (take_error(device.get(), &message) == 0) return;
        throw DeviceError(fmt::format("the denoiser failed: {}", message != nullptr ? message : "no reason was given"));
    }
};

Denoiser::Denoiser() {
    try {
        library_ = std::make_unique<Library>();
    } catch (const Error& error) {
        throw InputError(fmt::format("denoising needs Intel Open Image Denoise {}, which cannot be loaded ({}). {}",
                                     oidn_major_version, error.what(), oidn_advice()));
    }
}

Denoiser::~Denoiser() = default;

void Denoiser::filter(BulkVector<float>& rgb, bool is_radiance, const Image& size, const Guides& guides) const {
    const Library& oidn = *library_;
    const Library::Owner filter(oidn.new_filter(oidn.device.get(), "RT"), oidn.release_filter);
    oidn.check();

    const auto attach = [&](const char* name, const BulkVector<float>& values) {
        if (values.size() != 3 * size.pixel_count()) {
            throw DeviceError(fmt::format("the denoiser's {} does not have three values for each pixel", name));
        }
        oidn.set_image(filter.get(), name, values.data(), oidn_three_floats, static_cast<std::size_t>(size.width),
                       static_cast<std::size_t>(size.height), 0, 0, 0);
    };
    attach("color", rgb);
    attach("albedo", guides.albedo);
    attach("normal", guides.normal);
    attach("output", rgb);
    oidn.set_bool(filter.get(), "hdr", is_radiance);
    oidn.set_int(filter.get(), "maxMemoryMB", oidn_memory_megabytes);
    // The filter reports from all of its threads, and only this one may ask the caller.
    struct Monitor {
        const Guides& guides;
        std::thread::id caller = std::this_thread::get_id();
    } const monitor{guides};
    const auto goes_on = [](const void* own, double /*share*/) {
        const auto& [asked, caller] = *static_cast<const Monitor*>(own);
        return std::this_thread::get_id() != caller || !asked.cancelled();
    };
    oidn.set_monitor(filter.get(), goes_on, &monitor);
    oidn.commit_filter(filter.get());
    oidn.execute_filter(filter.get());
    if (guides.cancelled()) oidn.take_error(oidn.device.get(), nullptr);
    oidn.check();
}

void Denoiser::denoise_alpha(Image& image, const Guides& guides) const {
    // The filter is given the light that is left, since it was trained on pictures.
    BulkVector<float> light(3 * image.pixel_count());
    for (std::size_t i = 0; i < light.size(); ++i)
        light[i] = std::clamp(1 - image.alpha[i / 3], 0.0F, 1.0F) * shadow_scale;
    filter(light, false, image, guides);
    const std::vector<float> most = alpha_of_neighbours(image);
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        const float filtered =
            1 - (light[3 * pixel] + light[3 * pixel + 1] + light[3 * pixel + 2]) / (3 * shadow_scale);
        // All samples of a pixel may hit a veil by chance, but then the filter knows better.
        const bool is_covered = image.alpha[pixel] == 1 && filtered > 0.95F;
        if (!is_covered) image.alpha[pixel] = std::clamp(filtered, 0.0F, most[pixel]);
    }
}

void Denoiser::denoise(Image& image, const Guides& guides) const {
    const std::vector<bool> is_empty = find_empty_pixels(image);
    filter(image.rgb, true, image, guides);
    for (std::size_t pixel = 0; pixel < is_empty.size(); ++pixel) {
        if (is_empty[pixel]) std::ranges::fill(std::span(image.rgb).subspan(3 * pixel, 3), 0);
    }
}

}  // namespace ibl
