#include "image/xmp.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <new>

#include <expat.h>

#include "core/numbers.hpp"
#include "image/jpeg_segments.hpp"
#include "image/png_reader.hpp"
#include "image/tiff.hpp"
#include "image/tiff_file.hpp"

namespace ibl {
namespace {

/// Gathers what Expat finds. The elements of RDF itself only wrap a property's values.
struct XmpCollector {
    std::map<std::string, std::vector<std::string>> properties;
    std::vector<std::string> open_properties;
    std::string text;
    std::size_t depth = 0;
    bool has_ended = false;  ///< writers pad a packet with bytes that XML does not allow

    static bool is_rdf(std::string_view name) {
        return name.starts_with("http://www.w3.org/1999/02/22-rdf-syntax-ns#");
    }

    void add(const std::string& property, std::string_view value) {
        constexpr std::string_view blanks = " \t\r\n";
        const std::size_t first = value.find_first_not_of(blanks);
        if (first != std::string_view::npos)
            properties[property].emplace_back(value.substr(first, value.find_last_not_of(blanks) + 1 - first));
    }

    static void start(void* self, const char* name, const char** attributes) {
        XmpCollector& found = *static_cast<XmpCollector*>(self);
        for (; *attributes != nullptr; attributes += 2) found.add(attributes[0], attributes[1]);
        if (!is_rdf(name)) found.open_properties.emplace_back(name);
        found.text.clear();
        ++found.depth;
    }
    static void characters(void* self, const char* text, int length) {
        static_cast<XmpCollector*>(self)->text.append(text, static_cast<std::size_t>(length));
    }
    static void end(void* self, const char* name) {
        XmpCollector& found = *static_cast<XmpCollector*>(self);
        if (!found.open_properties.empty()) found.add(found.open_properties.back(), found.text);
        if (!is_rdf(name)) found.open_properties.pop_back();
        found.text.clear();
        found.has_ended = --found.depth == 0;
    }
};

void add_xmp_of_tiff(ImageSource& source, Xmp& xmp) {
    const TiffFile file(source);
    std::uint32_t length = 0;
    const char* packet = nullptr;
    if (TIFFGetField(file.handle(), TIFFTAG_XMLPACKET, &length, &packet) != 0) xmp.add_packet({packet, length});
}

}  // namespace

void Xmp::add_packet(std::string_view packet) {
    constexpr std::size_t longest_packet = 1 << 24;
    packet = packet.substr(std::min(packet.find('<'), packet.size()), longest_packet);
    // With no separator, Expat joins a namespace and a name as RDF does.
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreateNS(nullptr, '\0'),
                                                                         XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    XmpCollector found;
    XML_SetUserData(parser.get(), &found);
    XML_SetElementHandler(parser.get(), XmpCollector::start, XmpCollector::end);
    XML_SetCharacterDataHandler(parser.get(), XmpCollector::characters);
    XML_Parse(parser.get(), packet.data(), static_cast<int>(packet.size()), XML_TRUE);
    if (found.has_ended) {
        properties_.merge(found.properties);
    } else {
        damaged_ += packet;
    }
}

void Xmp::add_jpeg_segment(std::string_view segment) {
    if (segment.starts_with("http://ns.adobe.com/xap/1.0/")) add_packet(segment);
}

std::vector<std::string> Xmp::texts(const std::string& property) const {
    const auto found = properties_.find(property);
    return found != properties_.end() ? found->second : std::vector<std::string>();
}

std::vector<double> Xmp::numbers(const std::string& property) const {
    std::vector<double> values;
    for (const std::string& text : texts(property)) {
        const std::string_view digits = std::string_view(text).substr(text.starts_with('+') ? 1 : 0);
        values.push_back(parse_whole_text<double>(digits).value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    return values;
}

Xmp read_xmp(ImageSource& source) {
    Xmp xmp;
    source.seek(0);
    const std::string start(source.peek(4));
    if (start.starts_with("\xff\xd8\xff"))
        walk_jpeg(source, [&](std::string_view segment) { xmp.add_jpeg_segment(segment); });
    if (start == "\x89PNG") xmp.add_packet(png_xmp_packet(source));
    if (tiff::is_tiff(start)) add_xmp_of_tiff(source, xmp);
    return xmp;
}

}  // namespace ibl
