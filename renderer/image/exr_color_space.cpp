#include "image/exr_color_space.hpp"

#include <optional>
#include <utility>

#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <ImfStandardAttributes.h>
#include <fmt/format.h>

#include "core/text.hpp"

namespace ibl {
namespace {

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
