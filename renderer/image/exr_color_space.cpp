#include "image/exr_color_space.hpp"

#include <optional>
#include <utility>

#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <ImfStandardAttributes.h>
#include <fmt/core.h>

#include "core/text.hpp"

namespace ibl {
namespace {

/// The linear spaces that the ASWF's Color Interop Forum names.
constexpr std::array<std::pair<std::string_view, Primaries>, 7> linear_spaces{{
    {"lin_rec709", rec709_primaries},
    {"lin_ap0", {0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F}},
    {"lin_ap1", {0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F}},
    {"lin_p3d65", {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F}},
    {"lin_rec2020", {0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F}},
    {"lin_adobergb", {0.64F, 0.33F, 0.21F, 0.71F, 0.15F, 0.06F, 0.3127F, 0.329F}},
    {"lin_ciexyzd65", xyz_primaries},
}};

/// An id is a curve, a gamut and `scene` or `display`, perhaps after a namespace such as `ocio:`.
std::optional<Primaries> linear_space(const std::string& id) {
    const std::string name = lower_case(id.substr(id.rfind(':') + 1));
    for (const auto& [space, primaries] : linear_spaces) {
        for (const char* state : {"", "_scene", "_display"}) {
            if (name == std::string(space) + state) return primaries;
        }
    }
    return std::nullopt;
}

/// The first part's id stands for the parts that have none.
std::string interop_id(const Imf::MultiPartInputFile& file, int part) {
    for (const int i : {part, 0}) {
        const auto* id = file.header(i).findTypedAttribute<Imf::StringAttribute>(interop_id_attribute);
        if (id != nullptr) return id->value();
    }
    return "";
}

}  // namespace

Primaries exr_primaries(const Imf::MultiPartInputFile& file, int part, const ImageSource& source) {
    const bool has_own = Imf::hasChromaticities(file.header(part));
    Primaries own = rec709_primaries;
    if (has_own) {
        const auto& [red, green, blue, white] = Imf::chromaticities(file.header(part));
        own = {red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y};
    }
    const std::string id = interop_id(file, part);
    if (id.empty()) return own;
    if (id == "data") return rec709_primaries;  // not colour, so not to be converted

    const std::optional<Primaries> named = linear_space(id);
    if (!named) {
        source.warn(
            fmt::format("its colorInteropID \"{}\" is no known linear colour space; the values are taken to be "
                        "linear, {}. If they are not, convert it to lin_rec709_scene",
                        printable_ascii(id), has_own ? "with its chromaticities" : "in Rec. 709"));
        return own;
    }
    if (!has_own) return *named;
    if (are_alike(own, *named)) return own;
    source.warn(
        fmt::format("its chromaticities disagree with its colorInteropID \"{}\", which is used", printable_ascii(id)));
    return *named;
}

}  // namespace ibl
