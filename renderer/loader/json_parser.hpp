#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "loader/json_tree.hpp"

namespace ibl::loader {

/// Of lists and maps. It bounds the recursion of all that walks a tree.
constexpr std::size_t deepest_nesting = 256;

struct SyntaxFault {
    std::uint32_t offset = 0;
    std::string cause;
};

/// Reads JSON with comments and trailing commas into `tree`, and gives its root. A node's place is the byte offset of
/// its key, or else of itself, unless all nodes are to have `one_place`.
std::variant<Node, SyntaxFault> parse_json(const std::string& text, JsonTree& tree,
                                           std::optional<std::uint32_t> one_place = {});

/// Nothing unless all of `text` is one finite number.
std::optional<double> parse_number(std::string_view text);

}  // namespace ibl::loader
