#include "model/obj/mtl_parser.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>

#include "ibl/error.hpp"
#include "model/obj/words.hpp"

namespace ibl {
namespace {

/// A backslash that stands alone at the end of a line joins the next to it. Any other is part of a path.
std::string take_mtl_statement(std::string_view& rest, std::size_t& line_number) {
    std::string statement;
    while (true) {
        ++line_number;
        const std::string_view line = without_gaps(take_line(rest));
        const bool goes_on = line == "\\" || line.ends_with(" \\") || line.ends_with("\t\\");
        if (!goes_on || line.starts_with('#')) return statement.append(line);
        statement.append(line.substr(0, line.size() - 1));
    }
}

/// Of r, g, b and m, the matte. Luminance and depth are taken from the first.
int mtl_channel(std::string_view word) {
    const std::size_t channel = std::string_view("rgbm").find(word);
    return channel == std::string_view::npos ? 0 : static_cast<int>(channel);
}

}  // namespace

void MtlDefinition::add(std::string key, std::string_view value, std::size_t line) {
    if (!value.empty() && !value.starts_with("# ")) statements_[std::move(key)] = {std::string(value), line};
}

std::string MtlDefinition::place(const std::string& key) const {
    return fmt::format("{}:{}: material \"{}\"", to_utf8(file_), statements_.at(key).line, name_);
}

std::string_view MtlDefinition::value(const std::string& key) const {
    return has(key) ? std::string_view(statements_.at(key).value) : std::string_view();
}

float MtlDefinition::finite(const std::string& key, std::string_view word) const {
    const std::optional<double> number = obj_number(word);
    if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max()))
        throw InputError(fmt::format("{}: {} is not a finite number", place(key), shown_word(word)));
    return static_cast<float>(*number);
}

std::optional<float> MtlDefinition::number(const std::string& key) const {
    std::string_view rest = without_obj_comment(value(key));
    std::string_view word = take_word(rest);
    if (word == "-halo") word = take_word(rest);
    return word.empty() ? std::nullopt : std::optional(finite(key, word));
}

std::optional<Color> MtlDefinition::color(const std::string& key) const {
    std::string_view rest = without_obj_comment(value(key));
    const std::array words{take_word(rest), take_word(rest), take_word(rest)};
    if (words[0].empty() || words[0] == "spectral" || words[0] == "xyz") return std::nullopt;
    if (words[1].empty()) return Color(finite(key, words[0]));
    if (words[2].empty()) throw InputError(place(key) + ": a colour has one number or three, and this has two");
    return Color{finite(key, words[0]), finite(key, words[1]), finite(key, words[2])};
}

bool MtlDefinition::take_option(const std::string& key, std::string_view& rest, MtlMap& map) const {
    std::string_view ahead = rest;
    const std::string option = lower_case(take_word(ahead));
    const auto take_numbers = [&](glm::vec3 numbers, int most) {
        std::string_view next = ahead;
        for (int i = 0; i < most && obj_number(take_word(next)); ++i) numbers[i] = finite(key, take_word(ahead));
        return numbers;
    };
    if (option == "-o") {
        map.offset = take_numbers(glm::vec3(0), 3);
    } else if (option == "-s") {
        map.scale = take_numbers(glm::vec3(1), 3);
    } else if (option == "-bm") {
        map.bump_multiplier = take_numbers(glm::vec3(1), 1).x;
    } else if (option == "-mm") {
        map.gain = take_numbers(glm::vec3(0, 1, 0), 2).y;
    } else if (option == "-t") {
        take_numbers(glm::vec3(0), 3);
    } else if (option == "-clamp") {
        map.clamp = lower_case(take_word(ahead)) == "on";
    } else if (option == "-imfchan") {
        map.channel = mtl_channel(lower_case(take_word(ahead)));
    } else if (option == "-colorspace") {
        map.srgb = lower_case(take_word(ahead)) == "srgb";
    } else if (option == "-blendu" || option == "-blendv" || option == "-boost" || option == "-cc" ||
               option == "-texres" || option == "-type") {
        take_word(ahead);
    } else {
        return false;
    }
    rest = ahead;
    return true;
}

std::optional<MtlMap> MtlDefinition::map(const std::string& key) const {
    MtlMap map;
    std::string_view rest = value(key);
    while (take_option(key, rest, map)) {
    }
    // The name may hold spaces. Maya writes options after it too, and people comments.
    const char* const start = rest.data();
    for (std::string_view word; !(word = take_word(rest)).empty();) {
        const bool follows_extension = word.find('.') != std::string_view::npos;
        if (!follows_extension && !without_gaps(rest).empty()) continue;
        const char* const end = rest.data();
        while (take_option(key, rest, map)) {
        }
        if (const std::string_view left = without_gaps(rest); !left.empty() && !left.starts_with('#')) continue;
        map.name = without_gaps({start, end});
        return map;
    }
    return std::nullopt;
}

std::vector<MtlDefinition> read_mtl(std::string bytes, const std::filesystem::path& file) {
    const std::string text = utf16_as_utf8(std::move(bytes), to_utf8(file));
    std::vector<MtlDefinition> definitions;
    bool names_blender = false;
    std::size_t line = 0;
    for (std::string_view rest = without_byte_order_mark(text); !rest.empty();) {
        const std::string statement = take_mtl_statement(rest, line);
        std::string_view value = statement;
        std::string key = lower_case(take_word(value));
        value = without_gaps(value);
        if (key == "newmtl") {
            definitions.emplace_back(utf8_or_latin1(value), file, names_blender);
        } else if (definitions.empty()) {
            names_blender |= key == "#" && value.starts_with("Blender");
        } else if (!key.starts_with('#')) {
            definitions.back().add(std::move(key), value, line);
        }
    }
    return definitions;
}

}  // namespace ibl
