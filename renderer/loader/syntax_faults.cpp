#include "loader/syntax_faults.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace ibl::loader {
namespace {

struct Habit {
    std::string_view start;  ///< in lower case
    std::string_view cause;
};

constexpr std::string_view curly_quotes = "curly quotes are not JSON; use straight ones (\")";
constexpr std::string_view not_finite = "NaN and infinity are not allowed; a number must be finite";
constexpr std::string_view python_words = "Python's True, False and None are not JSON; write true or false, or no key";
constexpr std::string_view odd_space = "there is a non-breaking or invisible space here; use a plain one";
constexpr std::string_view bare_point = "a number needs a digit before its point, as in 0.5";

constexpr auto habits = std::to_array<Habit>({
    {"\u201C", curly_quotes},
    {"\u201D", curly_quotes},
    {"\u201E", curly_quotes},
    {"\u2018", curly_quotes},
    {"\u2019", curly_quotes},
    {"'", "single quotes are not JSON; use double ones (\")"},
    {"nan", not_finite},
    {"-nan", not_finite},
    {"inf", not_finite},
    {"-inf", not_finite},
    {"true", python_words},
    {"false", python_words},
    {"none", python_words},
    {"\u00A0", odd_space},
    {"\u200B", odd_space},
    {"\u202F", odd_space},
    {"\u3000", odd_space},
    {"\uFEFF", odd_space},
    {"\u2212", "a typographic minus sign is not JSON; use a hyphen (-)"},
    {".", bare_point},
    {"-.", bare_point},
    {"+", "a number takes no plus sign"},
    {"(", "a list goes in square brackets, as in [0, 1, 0]"},
    {"#", "a comment starts with //, and a colour such as \"#ff8000\" goes in quotes"},
    {"<<<<<<<", "there is an unresolved merge conflict here"},
});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// RapidJSON stops inside a word that starts like `null` or like a number.
std::size_t start_of_word(std::string_view text, std::size_t offset) {
    const auto in_word = [](char letter) { return letter == '-' || (letter >= 'a' && letter <= 'z'); };
    while (offset > 0 && in_word(text[offset - 1])) --offset;
    return offset;
}

std::string_view digit_fault(std::string_view before) {
    if (before.size() >= 2 && before.back() == ',' && is_digit(before[before.size() - 2])) {
        return "a decimal comma is not JSON; write 0.5, not 0,5";
    }
    if (before.ends_with('0')) return "a number has a leading zero or a decimal comma; write 5 or 0.05";
    return {};
}

std::string_view fault_inside_token(rapidjson::ParseErrorCode code) {
    switch (code) {
    case rapidjson::kParseErrorStringEscapeInvalid:
    case rapidjson::kParseErrorStringUnicodeEscapeInvalidHex:
        return R"(a backslash starts an escape; in a path, write / or \\)";
    case rapidjson::kParseErrorStringUnicodeSurrogateInvalid:
        return "the escape is only half of a character";
    case rapidjson::kParseErrorStringInvalidEncoding:
        return "the text is not UTF-8; save the file as UTF-8";
    case rapidjson::kParseErrorNumberTooBig:
        return number_out_of_range;
    case rapidjson::kParseErrorNumberMissFraction:
        return "a number needs a digit after its point, as in 1.0";
    case rapidjson::kParseErrorNumberMissExponent:
        return "a number needs digits in its exponent, as in 1e3";
    default:
        return {};
    }
}

std::string_view expectation(rapidjson::ParseErrorCode code) {
    switch (code) {
    case rapidjson::kParseErrorDocumentRootNotSingular:
        return "there is more text after the end of the scene";
    case rapidjson::kParseErrorObjectMissName:
        return "expected a key in double quotes, or }";
    case rapidjson::kParseErrorObjectMissColon:
        return "expected a colon after the key";
    case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket:
        return "expected a comma or } before this";
    case rapidjson::kParseErrorArrayMissCommaOrSquareBracket:
        return "expected a comma or ] before this";
    case rapidjson::kParseErrorUnspecificSyntaxError:
        return "a comment starts with // or /*, and a value cannot be a division";
    default:
        return "expected a value; text goes in double quotes";
    }
}

std::string_view cause_at(std::string_view text, std::size_t offset, rapidjson::ParseErrorCode code) {
    if (offset >= text.size()) {
        if (code == rapidjson::kParseErrorDocumentEmpty) return "the file is empty";
        return "the file ends too soon: it is cut short, or a bracket, quote or comment is not closed";
    }
    if (text.find_first_of("{[") >= offset) return "this is not JSON; a scene starts with {";
    if (text[offset] == '\n' || text[offset] == '\r' || text[offset] == '\t') {
        if (code == rapidjson::kParseErrorStringEscapeInvalid || code == rapidjson::kParseErrorStringInvalidEncoding) {
            return "a closing quote is missing, or there is a line break or a tab inside quotes";
        }
    }
    if (const std::string_view cause = fault_inside_token(code); !cause.empty()) return cause;
    if (const std::string_view cause = digit_fault(text.substr(0, offset)); is_digit(text[offset]) && !cause.empty()) {
        return cause;
    }
    const std::string word = lower_case(text.substr(offset, 8));
    const bool wants_value = code == rapidjson::kParseErrorValueInvalid;
    const bool is_word = word[0] >= 'a' && word[0] <= 'z';
    for (const Habit& habit : habits) {
        if (word.starts_with(habit.start) && (wants_value || !is_word)) return habit.cause;
    }
    return expectation(code);
}

}  // namespace

SyntaxFault explain_syntax_fault(std::string_view text, const rapidjson::ParseResult& result) {
    std::size_t offset = std::min(result.Offset(), text.size());
    if (result.Code() == rapidjson::kParseErrorValueInvalid && offset < text.size())
        offset = start_of_word(text, offset);
    return {static_cast<std::uint32_t>(offset), std::string(cause_at(text, offset, result.Code()))};
}

}  // namespace ibl::loader
