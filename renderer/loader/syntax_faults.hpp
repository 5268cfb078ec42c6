#pragma once

#include <string_view>

#include <rapidjson/error/error.h>

#include "loader/json_parser.hpp"

namespace ibl::loader {

constexpr std::string_view number_out_of_range = "the number is too large or too small to be stored";

/// Says what the writer of `text` most likely did wrong, where RapidJSON only says what it expected.
SyntaxFault explain_syntax_fault(std::string_view text, const rapidjson::ParseResult& result);

}  // namespace ibl::loader
