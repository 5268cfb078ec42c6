#include "loader/json_parser.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <rapidjson/reader.h>

#include "core/numbers.hpp"
#include "loader/syntax_faults.hpp"

namespace ibl::loader {
namespace {

/// RapidJSON works on a copy of its own StringStream, whose position a handler cannot see. It does not copy this.
struct VisibleStream : rapidjson::StringStream {
    using rapidjson::StringStream::StringStream;

    /// Stays on the final NUL: RapidJSON takes all the bytes that a character claims, even where the text ends first.
    char Take() { return *src_ == '\0' ? '\0' : *src_++; }  // NOLINT(readability-identifier-naming)
};

/// Skips what lies between two tokens of a text that is known to be valid.
std::size_t next_token(const std::string& text, std::size_t offset) {
    for (;; ++offset) {
        const char letter = text[offset];
        if (letter == '/') {
            offset = text[offset + 1] == '/' ? text.find('\n', offset) : text.find("*/", offset + 2) + 1;
        } else if (letter > ' ' && letter != ',' && letter != ':') {
            return offset;
        }
    }
}

/// Receives RapidJSON's events. Values wait on a stack until their list or map ends, and are then stored side by side.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
public:
    TreeBuilder(const std::string& text, const VisibleStream& stream, JsonTree& tree,
                std::optional<std::uint32_t> one_place)
        : text_(text), stream_(stream), tree_(tree), one_place_(one_place) {}

    // NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names.
    bool Null() {
        push(Kind::null);
        return true;
    }
    bool Bool(bool value) {
        push(Kind::boolean).number = value ? 1 : 0;
        return true;
    }
    bool RawNumber(const char* digits, rapidjson::SizeType size, bool /*copy*/) {
        const std::optional<double> number = parse_number({digits, size});
        if (!number) return refuse(std::string(number_out_of_range));
        push(Kind::number).number = *number;
        return true;
    }
    bool String(const char* letters, rapidjson::SizeType size, bool /*copy*/) {
        push(Kind::text).extent = tree_.make_text({letters, size}, 0).extent;
        return true;
    }
    bool Key(const char* letters, rapidjson::SizeType size, bool /*copy*/) {
        push(Kind::null).key = tree_.intern_key({letters, size});
        has_key_ = true;
        return true;
    }
    bool StartObject() { return open(Kind::map); }
    bool StartArray() { return open(Kind::list); }
    bool EndObject(rapidjson::SizeType /*size*/) { return close(); }
    bool EndArray(rapidjson::SizeType /*size*/) { return close(); }
    // NOLINTEND(readability-identifier-naming)

    Node root() const { return waiting_.front(); }
    const std::string& refusal() const { return refusal_; }

private:
    /// A member's node is made by its key, and filled in by its value.
    Node& push(Kind kind) {
        if (!std::exchange(has_key_, false)) {
            const auto place = one_place_ ? *one_place_ : static_cast<std::uint32_t>(next_token(text_, token_end_));
            waiting_.emplace_back(place);
        }
        token_end_ = stream_.Tell();
        waiting_.back().kind = kind;
        return waiting_.back();
    }

    bool open(Kind kind) {
        if (starts_.size() == deepest_nesting) {
            return refuse(fmt::format("brackets are nested more than {} deep", deepest_nesting));
        }
        push(kind);
        ++token_end_;  // A bracket is reported before it is taken.
        starts_.push_back(waiting_.size());
        return true;
    }

    bool close() {
        const auto first = waiting_.begin() + static_cast<std::ptrdiff_t>(starts_.back());
        std::prev(first)->extent = tree_.store(first, waiting_.end());
        waiting_.erase(first, waiting_.end());
        starts_.pop_back();
        token_end_ = stream_.Tell() + 1;
        return true;
    }

    bool refuse(std::string cause) {
        refusal_ = std::move(cause);
        return false;
    }

    const std::string& text_;
    const VisibleStream& stream_;
    JsonTree& tree_;
    std::optional<std::uint32_t> one_place_;
    std::vector<Node> waiting_;
    std::vector<std::size_t> starts_;  ///< in `waiting_`, of the children of each open bracket
    std::size_t token_end_ = 0;
    bool has_key_ = false;
    std::string refusal_;
};

}  // namespace

std::variant<Node, SyntaxFault> parse_json(const std::string& text, JsonTree& tree,
                                           std::optional<std::uint32_t> one_place) {
    // Numbers come as text, because `from_chars` rounds every one correctly.
    constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseCommentsFlag |
                               rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNumbersAsStringsFlag |
                               rapidjson::kParseValidateEncodingFlag;
    VisibleStream stream(text.c_str());
    TreeBuilder builder(text, stream, tree, one_place);
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
    if (!result.IsError()) return builder.root();
    if (!builder.refusal().empty()) return SyntaxFault{static_cast<std::uint32_t>(result.Offset()), builder.refusal()};
    return explain_syntax_fault(text, result);
}

std::optional<double> parse_number(std::string_view text) {
    const std::optional<double> number = parse_whole_text<double>(text);
    if (!number || !std::isfinite(*number)) return {};
    return *number + 0.0;  // Makes -0 into 0, so that equal numbers have equal bytes.
}

}  // namespace ibl::loader
