#pragma once

#include <cstdint>
#include <deque>
#include <ranges>
#include <string>
#include <string_view>
#include <unordered_map>

namespace ibl::loader {

enum class Kind : std::uint32_t { null, boolean, number, text, list, map };

/// A run of a tree's nodes, or of its characters.
struct Extent {
    std::uint32_t first;
    std::uint32_t size;
};

/// One JSON value. It is small because a scene may have a hundred million.
struct Node {
    explicit Node(std::uint32_t where = 0, Kind what = Kind::null) : place(where), kind(what) {}

    std::uint32_t place;  ///< where it comes from; see Document
    Kind kind : 3;
    std::uint32_t key : 29 = 0;  ///< for a member of a map
    union {
        Extent extent{0, 0};  ///< of a text, a list or a map
        double number;        ///< of a number; 0 or 1 for a boolean
    };
};
static_assert(sizeof(Node) == 16);

/// Holds the content of texts, lists and maps. It only grows, and growing moves no node.
class JsonTree {
public:
    struct Key {
        std::string spelling;
        std::string lower_case;
    };

    /// Equal spellings get the same number, for Node::key.
    std::uint32_t intern_key(std::string_view spelling);
    const Key& key(const Node& member) const { return keys_[member.key]; }

    Node make_text(std::string_view text, std::uint32_t place);
    std::string_view text(const Node& node) const { return {characters_.data() + node.extent.first, node.extent.size}; }

    template <class Iterator>
    Extent store(Iterator begin, Iterator end) {
        const auto first = static_cast<std::uint32_t>(nodes_.size());
        for (; begin != end; ++begin) nodes_.push_back(*begin);
        return {first, static_cast<std::uint32_t>(nodes_.size()) - first};
    }

    Node& child(const Node& parent, std::uint32_t index) { return nodes_[parent.extent.first + index]; }

    /// Of a list or a map. The range holds until the tree next grows.
    auto children(const Node& parent) const {
        const auto first = nodes_.begin() + parent.extent.first;
        return std::ranges::subrange(first, first + parent.extent.size);
    }

    /// The first member whose key is `lower_case_key` in any letter case. Null if there is none, or `map` is no map.
    Node* find(const Node& map, std::string_view lower_case_key);

    /// Moves the other members of `map`, which must stay side by side.
    Node& add_member(Node& map, std::string_view key, Node value);
    void remove_member(Node& map, std::string_view lower_case_key);

    /// A copy that can be edited without changing `node`.
    Node clone(Node node);

private:
    Extent copy_children(const Node& parent);

    std::deque<Node> nodes_;
    std::string characters_;
    std::deque<Key> keys_;
    std::unordered_map<std::string_view, std::uint32_t> key_numbers_;
};

}  // namespace ibl::loader
