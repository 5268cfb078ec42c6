#include "loader/value.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/foreign_formats.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "loader/json_parser.hpp"
#include "model/array/array.hpp"
#include "model/tile_names.hpp"

namespace ibl::loader {
namespace {

bool contains(Range range, double number) {
    return range.is_open ? number > range.low && number < range.high : number >= range.low && number <= range.high;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

bool has_decimal_comma(std::string_view text) {
    std::string with_point(trimmed(text));
    std::ranges::replace(with_point, ',', '.');
    return text.find(',') != std::string_view::npos && parse_number(with_point);
}

std::optional<Color> parse_hex_color(std::string_view text) {
    if (text.size() != 7) return {};
    unsigned bits = 0;
    if (std::from_chars(text.data() + 1, text.data() + 7, bits, 16).ptr != text.data() + 7) return {};
    const auto channel = [&](int shift) { return srgb_to_linear(static_cast<float>((bits >> shift) & 255U) / 255); };
    return Color(channel(16), channel(8), channel(0));
}

}  // namespace

std::optional<double> Value::number(Range range) const {
    const std::optional<double> value = as_number();
    if (!value || !contains(range, *value)) return fail_as_number("a number", range);
    return value;
}

std::optional<double> Value::number_or(std::string_view word, Range range) const {
    if (lower_case(trimmed(as_text())) == word) return {};
    const std::optional<double> value = as_number();
    if (!value || !contains(range, *value)) return fail_as_number(in_quotes(word) + " or a number", range);
    return value;
}

std::optional<double> Value::whole_number_or(std::string_view word, Range range) const {
    if (lower_case(trimmed(as_text())) == word) return {};
    const std::optional<double> value = as_number();
    if (!value || !contains(range, *value) || *value != std::floor(*value))
        return fail_as_number(in_quotes(word) + " or a whole number", range);
    return value;
}

std::optional<double> Value::whole_number(Range range) const {
    const std::optional<double> value = as_number();
    if (!value || !contains(range, *value) || *value != std::floor(*value)) {
        return fail_as_number("a whole number", range);
    }
    return value;
}

std::optional<bool> Value::boolean() const {
    if (node_->kind == Kind::boolean) return node_->number != 0;
    const std::string word = lower_case(as_text());
    if (word == "true" || as_number() == 1.0) return true;
    if (word == "false" || as_number() == 0.0) return false;
    return fail_as_not("true or false");
}

std::optional<std::string_view> Value::text() const {
    if (node_->kind != Kind::text) return fail_as_not("text in quotes");
    return as_text();
}

std::optional<glm::dvec3> Value::vector(Range range) const {
    if (node_->kind != Kind::list || size() != 3) {
        const bool may_have_commas = node_->kind == Kind::list && size() > 3 && size() <= 6;
        return fail_as_not("a list of three numbers, as in [0, 1, 0]",
                           may_have_commas ? "a decimal comma, as in 0,5, splits a number in two" : "");
    }
    const std::optional<double> x = (*this)[0].number(range);
    const std::optional<double> y = (*this)[1].number(range);
    const std::optional<double> z = (*this)[2].number(range);
    if (!x || !y || !z) return {};
    return glm::dvec3(*x, *y, *z);
}

std::optional<Color> Value::color(Range range) const {
    if (node_->kind == Kind::list) return std::optional<Color>(vector(range));
    if (as_number() || has_decimal_comma(as_text())) {
        const std::optional<double> grey = number(range);
        return grey ? std::optional(Color(static_cast<float>(*grey))) : std::nullopt;
    }
    const std::string_view code = trimmed(as_text());
    if (const std::string word = lower_case(code); word == "white" || word == "black")
        return Color(word == "white" ? 1 : 0);
    if (const std::optional<Color> decoded = code.starts_with('#') ? parse_hex_color(code) : std::nullopt)
        return decoded;
    return fail_as_not("a colour: a number, three numbers or \"#rrggbb\"");
}

std::optional<std::size_t> Value::choice(std::span<const std::string_view> names) const {
    if (node_->kind != Kind::text) return fail_as_not(alternatives(names));
    const auto found = std::ranges::find(names, lower_case(trimmed(as_text())));
    if (found != names.end()) return found - names.begin();
    const std::string advice = document_->would_list(node_->place) ? suggestion(as_text(), names) : "";
    fail(fmt::format("unknown {} {}{}", lower_case(key()), description(), advice));
    return {};
}

std::optional<Preset> Value::preset() const {
    return preset_called(path_from_utf8(std::string(as_text())), as_path().parent_path());
}

std::optional<std::filesystem::path> Value::map_file() const {
    const std::string_view name = as_text();
    const bool is_word =
        !name.empty() && std::ranges::all_of(name, [](unsigned char letter) { return std::isalpha(letter) != 0; });
    if (std::error_code missing; !is_word || std::filesystem::exists(as_path(), missing)) return file();
    fail(fmt::format("{}: there is no such file or preset{}", name, suggestion(name, preset_names, true)));
    return {};
}

std::optional<std::filesystem::path> Value::file() const {
    const std::string_view name = as_text();
    if (name.empty() || array()) return fail_as_not("the name of a file");
    if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; })) {
        return fail_as_not("the name of a file", R"(a backslash starts an escape, so write / or \\)");
    }
    const std::filesystem::path path = as_path();
    try {
        readable_size(path);
        refuse_foreign_format(path);
    } catch (const InputError& error) {
        fail(error.what());
        return {};
    }
    document_->note_file(*node_, path);
    return path;
}

std::optional<std::filesystem::path> Value::folder() const {
    if (as_text().empty()) return fail_as_not("the name of a folder");
    const std::filesystem::path path = as_path();
    document_->note_file(*node_, path);
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) return path;
    fail(fmt::format("{}: there is no such folder", printable(to_utf8(path))));
    return {};
}

std::optional<std::filesystem::path> Value::tile_pattern() const {
    const std::filesystem::path path = as_path();
    if (std::error_code ignored; !names_tiles(path) || std::filesystem::exists(path, ignored)) return {};
    document_->note_file(*node_, path);
    return path;
}

std::shared_ptr<const Array::Content> Value::array() const {
    const auto found = document_->arrays().find(as_text());
    return found != document_->arrays().end() ? found->second.content() : nullptr;
}

std::shared_ptr<const Array::Content> Value::image_array() const try {
    std::shared_ptr<const Array::Content> found = array();
    if (found) check_is_image(*found);
    return found;
} catch (const InputError& error) {
    fail(error.what());
    return nullptr;
}

bool Value::names_file() const {
    if (array()) return true;
    if (as_text().empty() || as_number() || has_decimal_comma(as_text())) return false;
    if (const std::string_view code = trimmed(as_text()); code.starts_with('#') && parse_hex_color(code)) return false;
    // A word such as "red" is more likely a mistaken value than a missing file.
    std::error_code ignored;
    return as_text().find_first_of("./") != std::string_view::npos || std::filesystem::exists(as_path(), ignored);
}

bool Value::expect(Kind kind) const {
    if (node_->kind != kind) fail_as_not(kind == Kind::list ? "a list in [ ]" : "keys and values in { }");
    return node_->kind == kind;
}

void Value::fail(std::string cause) const {
    document_->fail(node_->place, document_->would_list(node_->place) ? key_path() : "", std::move(cause));
}

void Value::warn(std::string cause) const { document_->warn(node_->place, key_path(), std::move(cause)); }

std::nullopt_t Value::fail_as_not(std::string_view expected, std::string_view advice) const {
    fail(fmt::format("must be {}, not {}{}{}", expected, description(), advice.empty() ? "" : "; ", advice));
    return std::nullopt;
}

std::string Value::key_path() const {
    if (parent_ == nullptr) return {};
    const std::string step = parent_->node_->kind == Kind::list ? std::to_string(index_) : printable(key());
    return parent_->parent_ == nullptr ? step : parent_->key_path() + "." + step;
}

std::optional<double> Value::as_number() const {
    if (node_->kind == Kind::number) return node_->number;
    return parse_number(trimmed(as_text()));
}

std::string_view Value::as_text() const { return node_->kind == Kind::text ? document_->tree().text(*node_) : ""; }

std::filesystem::path Value::as_path() const {
    std::string name(as_text());
    const Document::Origin* origin = document_->origin(node_->place);
    const std::filesystem::path folder = origin != nullptr ? origin->folder : document_->file().parent_path();
    // A backslash is Windows' separator, unless a file really has one in its name.
    if (std::error_code ignored; !std::filesystem::exists(folder / path_from_utf8(name), ignored)) {
        std::ranges::replace(name, '\\', '/');
    }
    return folder / path_from_utf8(name);
}

std::string Value::description() const {
    switch (node_->kind) {
    case Kind::boolean:
        return node_->number != 0 ? "true" : "false";
    case Kind::number:
        return fmt::format("{}", node_->number);
    case Kind::text:
        return array() ? "an array of the shape " + array()->shape_as_text() : in_quotes(as_text());
    case Kind::list:
        return fmt::format("a list of {}", size());
    case Kind::map:
        return "keys and values in { }";
    default:
        return "null";
    }
}

std::nullopt_t Value::fail_as_number(std::string_view noun, Range range) const {
    const std::string expected = range.is_open
                                     ? fmt::format("{} above {:.10g} and below {:.10g}", noun, range.low, range.high)
                                     : fmt::format("{} from {:.10g} to {:.10g}", noun, range.low, range.high);
    return fail_as_not(expected, has_decimal_comma(as_text()) ? "write a point for a decimal comma, as in 0.5" : "");
}

}  // namespace ibl::loader
