#include "loader/section.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "core/wording.hpp"

namespace ibl::loader {

Section::Section(const Value& value)
    : value_(value), earlier_failures_(value.document().failures()), has_content_(value.expect(Kind::map)) {}

Section::Section(const Value& value, std::nullopt_t /*content*/)
    : value_(value), earlier_failures_(value.document().failures()), has_content_(false) {}

std::optional<Value> Section::find(std::string_view key) {
    const bool is_new = !was_asked(key);
    if (is_new) asked_.at(asked_count_++) = key;
    if (!has_content_ || (is_new && found_count_ == value_.size())) return {};

    const JsonTree& tree = value_.document().tree();
    std::optional<Value> found;
    for (const Node& member : tree.children(value_.node())) {
        if (tree.key(member).lower_case != key) continue;
        const Value value(value_.document(), member, &value_);
        if (is_new) ++found_count_;
        if (is_new && found) value.fail("duplicate key; keep one of the two");
        if (!found) found = value;
    }
    return found;
}

std::optional<Value> Section::require(std::string_view key, std::string_view advice) {
    const std::optional<Value> value = find(key);
    if (!value && has_content_) value_.fail(fmt::format("the key \"{}\" is missing; {}", key, advice));
    return value;
}

void Section::boolean(std::string_view key, bool& target) {
    if (const std::optional<Value> value = find(key)) assign(target, value->boolean());
}

void Section::vector(std::string_view key, glm::dvec3& target, Range range) {
    if (const std::optional<Value> value = find(key)) assign(target, value->vector(range));
}

void Section::color(std::string_view key, Color& target, Range range) {
    if (const std::optional<Value> value = find(key)) assign(target, value->color(range));
}

void Section::fail_together(std::initializer_list<std::string_view> keys, std::string cause) {
    if (!has_content_) return;
    std::optional<Value> last;
    for (const std::string_view key : keys) {
        const std::optional<Value> value = find(key);
        if (value && (!last || value->node().place > last->node().place)) last = value;
    }
    last.value_or(value_).fail(std::move(cause));
}

void Section::reject_other_keys(Names types, std::size_t type, const TypeReader& read_type) {
    if (!has_content_ || found_count_ == value_.size()) return;
    for (std::uint32_t index = 0; index < value_.size(); ++index) {
        const Value member = value_[index];
        if (!was_asked(value_.document().tree().key(member.node()).lower_case)) reject(member, types, type, read_type);
    }
}

bool Section::was_asked(std::string_view key) const { return std::ranges::find(asked(), key) != asked().end(); }

void Section::reject(const Value& member, Names types, std::size_t type, const TypeReader& read_type) {
    Document& document = value_.document();
    std::vector<std::string_view> owners;
    for (std::size_t other = 0; other < types.size(); ++other) {
        Section probe(value_, std::nullopt);
        read_type(other, probe);
        if (probe.was_asked(document.tree().key(member.node()).lower_case)) owners.push_back(types[other]);
    }
    if (owners.empty()) {
        member.fail("unknown key" +
                    (document.would_list(member.node().place) ? suggestion(member.key(), asked(), true) : ""));
        return;
    }
    // `objects.*.radius` passes over planes. It is a fault only once it has fitted none of its targets.
    Document::Origin* origin = document.origin(member.node().place);
    document.note_passed_over(&member.node());
    if (origin != nullptr && ++origin->misfits < origin->targets) return;
    member.fail(fmt::format("unknown key for the type {}; it belongs to {}", types[type], alternatives(owners)));
}

}  // namespace ibl::loader
