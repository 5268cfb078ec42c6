// OpenEXR allocates, and clears, whatever size an attribute claims before it reads a byte of it.

#include <cstring>
#include <limits>
#include <memory>

#include <ImfAttribute.h>
#include <ImfHeader.h>
#include <ImfVersion.h>
#include <fmt/format.h>

#include "core/text.hpp"
#include "image/exr_stream.hpp"
#include "image/formats.hpp"

namespace ibl {
namespace {

std::string take_exr_name(ImageSource& source) {
    constexpr std::size_t longest = 255;
    std::string name;
    for (char letter = 0; (letter = source.take(1)[0]) != 0;) {
        if (name.size() == longest) source.fail("the file is damaged: a name in its header has no end");
        name += letter;
    }
    return name;
}

std::uint32_t take_exr_word(ImageSource& source) {
    std::uint32_t word = 0;
    std::memcpy(&word, source.take(sizeof word).data(), sizeof word);
    return word;
}

void survey_exr_attribute(ImageSource& source, const std::string& name, int version) {
    const std::string type = take_exr_name(source);
    const std::uint64_t size = take_exr_word(source);
    const std::uint64_t end = source.position() + size;
    if (end > source.size() || size > std::numeric_limits<int>::max()) {
        source.fail(fmt::format("the file is damaged or cut short: its attribute \"{}\" claims {} bytes, and {} follow",
                                printable_ascii(name), size, source.remaining()));
    }
    if (!Imf::Attribute::knownType(type.c_str())) {
        source.seek(end);
        return;
    }
    // For most types OpenEXR does not go by the size, so only it can say where the next attribute starts.
    SourceStream stream(source);
    const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type.c_str()));
    attribute->readValueFrom(stream, static_cast<int>(size), version);
}

}  // namespace

void survey_exr(ImageSource& source) {
    Imf::staticInitialize();
    source.take(4);  // the signature
    const auto version = static_cast<int>(take_exr_word(source));
    const bool has_parts = Imf::isMultiPart(version);
    // An empty name ends a header, and an empty header ends several.
    for (bool more = true; more;) {
        more = false;
        for (std::string name; !(name = take_exr_name(source)).empty(); more = has_parts) {
            survey_exr_attribute(source, name, version);
        }
    }
    source.seek(0);
}

}  // namespace ibl
