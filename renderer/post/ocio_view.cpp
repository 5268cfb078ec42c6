#include "post/ocio_view.hpp"

#include <fstream>
#include <sstream>

#include <OpenColorIO/OpenColorIO.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/parallel.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "image/primaries.hpp"

namespace ibl {
namespace {

namespace ocio = OCIO_NAMESPACE;

/// The config's name for a space, and which of ours that is. Nothing if it does not tell.
struct SourceSpace {
    std::string name;
    std::optional<ColorSpace> space;
};

bool scene_linear_is_rec709(const ocio::Config& config) {
    const auto to_aces =
        config.getProcessor(ocio::ROLE_SCENE_LINEAR, ocio::ROLE_INTERCHANGE_SCENE)->getDefaultCPUProcessor();
    glm::mat3 primaries(1);
    for (int i = 0; i < 3; ++i) to_aces->applyRGB(glm::value_ptr(primaries[i]));
    const glm::mat3 error = primaries - glm::mat3(conversion_from_rec709(ColorSpace::aces2065_1));
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 0.03F;
}

SourceSpace source_space_of(const ocio::Config& config) {
    for (const char* name : {"lin_rec709_scene", "lin_rec709", "lin_srgb", "Linear Rec.709 (sRGB)", "Linear Rec.709",
                             "Utility - Linear - sRGB"}) {
        if (config.getColorSpace(name)) return {name, ColorSpace::rec709};
    }
    if (config.hasRole(ocio::ROLE_INTERCHANGE_SCENE)) {
        if (config.hasRole(ocio::ROLE_SCENE_LINEAR) && scene_linear_is_rec709(config))
            return {ocio::ROLE_SCENE_LINEAR, ColorSpace::rec709};
        return {ocio::ROLE_INTERCHANGE_SCENE, ColorSpace::aces2065_1};
    }
    if (config.getColorSpace("ACEScg")) return {"ACEScg", ColorSpace::acescg};
    return {ocio::ROLE_SCENE_LINEAR, std::nullopt};
}

template <class NameAt>
std::string chosen_name(const std::string& file, std::string_view noun, const std::string& wanted, int count,
                        const NameAt& name_at) {
    std::vector<std::string> names;
    for (int i = 0; i < count; ++i) {
        if (lower_case(name_at(i)) == lower_case(wanted)) return name_at(i);
        names.push_back(in_quotes(name_at(i)));
    }
    throw InputError(
        fmt::format("{}: unknown {} {}; the config has {}", file, noun, in_quotes(wanted), fmt::join(names, ", ")));
}

using Version = std::pair<int, int>;

/// The oldest library that can read a config, as far as its name or its header tells.
Version version_needed_by(const std::string& config) {
    if (config.starts_with("ocio://") || config.ends_with(".ocioz")) return {2, 2};
    constexpr std::string_view key = "ocio_profile_version:";
    std::string header(1 << 16, '\0');
    std::ifstream(path_from_utf8(config)).read(header.data(), std::ssize(header));
    const std::size_t start = header.find(key);
    if (start == std::string::npos) return {};
    std::istringstream value(header.substr(start + key.size()));
    Version version;
    value >> version.first;
    if (value.get() == '.') value >> version.second;
    return version;
}

ocio::ConstConfigRcPtr read_config(const std::string& file) try {
    return ocio::Config::CreateFromFile(file.c_str());
} catch (const ocio::Exception&) {
    const Version needed = version_needed_by(file);
    if (needed <= Version(OCIO_VERSION_MAJOR, OCIO_VERSION_MINOR)) throw;
    throw InputError(fmt::format(
        "{}: needs OpenColorIO {}.{} or later, and this program was built with {}. Use an older config, such "
        "as the ACES project's cg-config-v1.0.0_aces-v1.3_ocio-v2.1.ocio, or build with a newer library, as the "
        "manual's color.md describes",
        file, needed.first, needed.second, ocio::GetVersion()));
}

}  // namespace

struct OcioView::State {
    std::string display;
    std::optional<ColorSpace> source;
    ocio::ConstCPUProcessorRcPtr processor;
    std::vector<std::filesystem::path> files;
};

OcioView::OcioView(const SaveOptions& options) {
    const std::string file =
        options.ocio_config ? to_utf8(*options.ocio_config) : platform::environment_variable("OCIO").value_or("");
    if (file.empty()) throw InputError("--display and --ocio-view need a config: give --ocio CONFIG, or set OCIO");
    try {
        ocio::SetLoggingLevel(ocio::LOGGING_LEVEL_NONE);
        ocio::ClearAllCaches();  // it remembers a LUT, or that one was missing, by the file's name alone
        const ocio::ConstConfigRcPtr config = read_config(file);
        const std::string display =
            chosen_name(file, "display", options.ocio_display.value_or(config->getDefaultDisplay()),
                        config->getNumDisplaysAll(), [&](int i) { return config->getDisplayAll(i); });
        const std::string view = chosen_name(
            file, "view", options.ocio_view.value_or(config->getDefaultView(display.c_str())),
            config->getNumViews(display.c_str()), [&](int i) { return config->getView(display.c_str(), i); });
        const SourceSpace source = source_space_of(*config);
        const auto processor =
            config->getProcessor(source.name.c_str(), display.c_str(), view.c_str(), ocio::TRANSFORM_DIR_FORWARD);
        std::vector<std::filesystem::path> files{path_from_utf8(file)};
        const auto luts = processor->getProcessorMetadata();
        for (int i = 0; i < luts->getNumFiles(); ++i) files.push_back(path_from_utf8(luts->getFile(i)));
        state_ = std::make_shared<State>(State{display, source.space, processor->getDefaultCPUProcessor(), files});
    } catch (const ocio::Exception& error) {
        throw InputError(fmt::format("{}: cannot be used as an OpenColorIO config: {}", file, error.what()));
    }
}

std::string OcioView::identity() const { return state_->processor->getCacheID(); }

std::vector<std::filesystem::path> OcioView::files() const { return state_->files; }

bool OcioView::is_for_srgb() const { return lower_case(state_->display).find("srgb") != std::string::npos; }

void OcioView::apply(BulkVector<float>& rgb, ColorSpace working) const {
    const ColorSpace source = state_->source.value_or(working);
    const glm::mat3 conversion = source == ColorSpace::rec709 ? glm::dmat3(1) : conversion_from_rec709(source);
    parallel_for(rgb.size() / 3, 1 << 15, [&](std::size_t begin, std::size_t end) {
        for (std::size_t pixel = begin; pixel < end; ++pixel) {
            const Color color = conversion * glm::make_vec3(&rgb[3 * pixel]);
            for (int c = 0; c < 3; ++c) rgb[3 * pixel + c] = color[c];
        }
        ocio::PackedImageDesc pixels(&rgb[3 * begin], static_cast<long>(end - begin), 1, 3);
        state_->processor->apply(pixels);
    });
}

}  // namespace ibl
