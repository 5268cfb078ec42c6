#include <fmt/format.h>

#include "core/child_process.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "model/archive.hpp"
#include "model/assimp/conversion.hpp"
#include "model/gltf/reader.hpp"
#include "model/model.hpp"

namespace ibl {
namespace {

/// What a file holds once it is unpacked.
struct Extent {
    double megabytes = 0;
    double metres = 1;  ///< in its unit, if Assimp does not apply that
    int model_parts = 0;
};

/// A 3MF is a zip, so the limit on those holds for it too.
Extent extent_of_3mf(const std::filesystem::path& file, std::string bytes) {
    constexpr std::array<std::pair<std::string_view, double>, 5> units{
        {{"micron", 1e-6}, {"centimeter", 1e-2}, {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1}}};
    Extent extent{.metres = 1e-3};
    const Archive archive(file, std::move(bytes));
    for (const std::filesystem::path& part : archive.files()) {
        if (lower_case(to_utf8(part.extension())) != ".model") continue;
        ++extent.model_parts;
        const std::string text = archive.read(part);
        extent.megabytes += static_cast<double>(text.size()) / 1e6;
        const std::size_t key = text.find("unit=");
        for (const auto& [name, metres] : units) {
            if (key < text.find("<resources") && std::string_view(text).substr(key + 5).find(name) == 1)
                extent.metres = metres;
        }
    }
    return extent;
}

std::string cause_of(const ChildOutcome& outcome, double seconds) {
    using enum ChildOutcome::Ending;
    if (outcome.ending == crashed) return "it is probably damaged: Assimp, which reads it, crashed";
    if (outcome.ending == timed_out)
        return fmt::format("it is probably damaged: Assimp, which reads it, was stopped after {:.0f} s", seconds);
    if (outcome.ending == not_started) return "no process can be started to read it: " + outcome.output;
    return "it cannot be read: " + escape_controls(outcome.output.substr(0, 300));
}

}  // namespace

Model read_with_assimp(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options) {
    const ModelFormat format = model_format_of(file).value();
    std::string bytes = read_model_file(file, options);
    if (format == ModelFormat::collada) bytes = utf16_as_utf8(std::move(bytes), to_utf8(file));
    Extent extent = format == ModelFormat::three_mf ? extent_of_3mf(file, bytes) : Extent();
    extent.megabytes += static_cast<double>(bytes.size()) / 1e6;
    const double seconds = 10 + 2 * extent.megabytes;
    const auto convert = [&] {
        assimp::Converted converted = assimp::convert_to_glb(bytes, format, extent.metres);
        return std::move(converted.glb += static_cast<char>(converted.up));
    };
    ChildOutcome outcome = run_apart(convert, seconds, static_cast<std::uint64_t>(2e9 + 2e8 * extent.megabytes));
    if (outcome.ending != ChildOutcome::Ending::done || outcome.output.empty()) {
        throw InputError(fmt::format("{}: {}", to_utf8(file),
                                     extent.model_parts > 1
                                         ? "its objects lie in several parts (3MF's production extension), which "
                                           "Assimp does not read; export it as an STL or a plain 3MF"
                                         : cause_of(outcome, seconds)));
    }
    bytes = {};
    const auto up = static_cast<UpAxis>(outcome.output.back());
    outcome.output.pop_back();
    const auto document = std::make_shared<gltf::GltfDocument>(file, std::move(outcome.output), warn, options);
    document->tolerate_missing_images();
    Model model = gltf::read_model(document, options.variant);
    model.up = up;
    model.names.extensions.clear();  // they are the conversion's
    return model;
}

}  // namespace ibl
