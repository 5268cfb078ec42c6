#include "model/ply/header.hpp"

#include <array>

#include <fmt/format.h>

#include "ibl/error.hpp"
#include "model/words.hpp"

namespace ibl {
namespace {

PlyType ply_type(std::string_view word, const std::string& place) {
    using enum PlyType::Kind;
    struct Named {
        std::string_view name;
        std::string_view sized_name;
        PlyType type;
    };
    constexpr auto types = std::to_array<Named>({
        {"char", "int8", {signed_integer, 1}},
        {"uchar", "uint8", {unsigned_integer, 1}},
        {"short", "int16", {signed_integer, 2}},
        {"ushort", "uint16", {unsigned_integer, 2}},
        {"int", "int32", {signed_integer, 4}},
        {"uint", "uint32", {unsigned_integer, 4}},
        {"float", "float32", {real, 4}},
        {"double", "float64", {real, 8}},
    });
    for (const Named& named : types) {
        if (word == named.name || word == named.sized_name) return named.type;
    }
    throw InputError(fmt::format("{}: unknown type {}", place, shown_word(word)));
}

PlyEncoding ply_encoding(std::string_view word, const std::string& place) {
    if (word == "ascii") return PlyEncoding::ascii;
    if (word == "binary_little_endian") return PlyEncoding::little_endian;
    if (word == "binary_big_endian") return PlyEncoding::big_endian;
    throw InputError(fmt::format("{}: unknown format {}", place, shown_word(word)));
}

PlyElement ply_element(std::string_view line, const std::string& place) {
    const std::string_view name = take_word(line);
    const std::string_view word = take_word(line);
    const auto count = number_in_word<std::uint64_t>(word);
    if (!count) throw InputError(fmt::format("{}: {} is not a count", place, shown_word(word)));
    return {.name = name, .count = *count};
}

PlyProperty ply_property(std::string_view line, const std::string& place) {
    PlyProperty property;
    std::string_view word = take_word(line);
    if (word == "list") {
        property.length_type = ply_type(take_word(line), place);
        word = take_word(line);
    }
    property.type = ply_type(word, place);
    property.name = take_word(line);
    return property;
}

void check_ply_counts(const PlyHeader& header, const std::string& file) {
    const bool ascii = header.encoding == PlyEncoding::ascii;
    std::uint64_t room = header.body.size() + (ascii ? 1 : 0);  // the last word needs no gap after it
    for (const PlyElement& element : header.elements) {
        std::uint64_t least_bytes = 0;
        for (const PlyProperty& property : element.properties) {
            least_bytes += ascii ? 2 : property.length_type.value_or(property.type).bytes;
        }
        if (least_bytes > 0 && element.count > room / least_bytes) {
            throw InputError(fmt::format("{}: the file is cut short: it has no room for {} of element {}", file,
                                         element.count, shown_word(element.name)));
        }
        room -= element.count * least_bytes;
    }
}

}  // namespace

PlyHeader parse_ply_header(std::string_view bytes, const std::string& file) {
    bytes = without_byte_order_mark(bytes);
    const std::string_view magic = take_line(bytes);
    if (without_gaps(magic) != "ply" && without_gaps(magic) != "PLY") {
        throw InputError(file + ": not a PLY file: it does not begin with \"ply\"");
    }
    PlyHeader header;
    bool has_format = false;
    for (std::size_t number = 2;; ++number) {
        if (bytes.empty()) throw InputError(file + ": the file is cut short: it has no end_header");
        const std::string place = fmt::format("{}:{}", file, number);
        std::string_view line = take_line(bytes);
        const std::string_view keyword = take_word(line);
        if (keyword == "end_header") break;
        // Other lines are passed over: some exporters write comments without the keyword.
        if (keyword == "format") {
            header.encoding = ply_encoding(take_word(line), place);
            has_format = true;
        } else if (keyword == "comment" || keyword == "obj_info") {
            if (lower_case(take_word(line)) == "texturefile") header.texture_files.push_back(without_gaps(line));
        } else if (keyword == "element") {
            header.elements.push_back(ply_element(line, place));
        } else if (keyword == "property") {
            if (header.elements.empty()) throw InputError(place + ": a property comes before any element");
            header.elements.back().properties.push_back(ply_property(line, place));
        }
    }
    if (!has_format) throw InputError(file + ": the header has no format line");
    header.body = bytes;
    check_ply_counts(header, file);
    return header;
}

}  // namespace ibl
