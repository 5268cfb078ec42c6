#include "loader/json_tree.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace ibl::loader {

std::uint32_t JsonTree::intern_key(std::string_view spelling) {
    if (const auto known = key_numbers_.find(spelling); known != key_numbers_.end()) return known->second;
    const auto number = static_cast<std::uint32_t>(keys_.size());
    keys_.push_back({std::string(spelling), lower_case(spelling)});
    key_numbers_.emplace(keys_.back().spelling, number);
    return number;
}

Node JsonTree::make_text(std::string_view text, std::uint32_t place) {
    Node node(place, Kind::text);
    node.extent = {static_cast<std::uint32_t>(characters_.size()), static_cast<std::uint32_t>(text.size())};
    characters_ += text;
    return node;
}

Node* JsonTree::find(const Node& map, std::string_view lower_case_key) {
    if (map.kind != Kind::map) return nullptr;
    for (std::uint32_t index = 0; index < map.extent.size; ++index) {
        if (key(child(map, index)).lower_case == lower_case_key) return &child(map, index);
    }
    return nullptr;
}

Node& JsonTree::add_member(Node& map, std::string_view key, Node value) {
    value.key = intern_key(key);
    map.extent = copy_children(map);
    ++map.extent.size;
    return nodes_.emplace_back(value);
}

void JsonTree::remove_member(Node& map, std::string_view lower_case_key) {
    const auto first = nodes_.begin() + map.extent.first;
    const auto last = std::remove_if(first, first + map.extent.size,
                                     [&](const Node& member) { return key(member).lower_case == lower_case_key; });
    map.extent.size = static_cast<std::uint32_t>(last - first);
}

Node JsonTree::clone(Node node) {
    if (node.kind != Kind::list && node.kind != Kind::map) return node;
    node.extent = copy_children(node);
    for (std::uint32_t index = 0; index < node.extent.size; ++index) child(node, index) = clone(child(node, index));
    return node;
}

Extent JsonTree::copy_children(const Node& parent) {
    const Extent copy{static_cast<std::uint32_t>(nodes_.size()), parent.extent.size};
    for (std::uint32_t index = 0; index < copy.size; ++index) nodes_.push_back(child(parent, index));
    return copy;
}

}  // namespace ibl::loader
