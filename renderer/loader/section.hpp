#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "loader/value.hpp"

namespace ibl::loader {

/// The names of an enumeration's values, in its order.
using Names = std::span<const std::string_view>;

/// Reads the keys of a map, in any letter case. A key is known because it is asked for, so there is no schema to keep
/// in step with the code. A reader leaves its target alone if the key is missing or its value is wrong.
class Section {
public:
    /// Asks `section` for the keys of the type at an index of its names.
    using TypeReader = std::function<void(std::size_t type, Section& section)>;

    /// Anything but a map is a fault, and then reads as an empty one.
    explicit Section(const Value& value);
    Section(const Section&) = delete;
    Section& operator=(const Section&) = delete;

    const Value& value() const { return value_; }

    /// `key` is in lower case, and outlives the section.
    std::optional<Value> find(std::string_view key);
    /// The same, where a missing key is a fault.
    std::optional<Value> require(std::string_view key, std::string_view advice);

    template <class Number>
    void number(std::string_view key, Number& target, Range range) {
        const std::optional<Value> value = find(key);
        if (value) assign(target, std::is_integral_v<Number> ? value->whole_number(range) : value->number(range));
    }
    template <class Enumeration>
    void choice(std::string_view key, Enumeration& target, Names names) {
        if (const std::optional<Value> value = find(key)) assign(target, value->choice(names));
    }
    void boolean(std::string_view key, bool& target);
    void vector(std::string_view key, glm::dvec3& target, Range range = coordinate_range);
    void color(std::string_view key, Color& target, Range range);

    /// True until a fault is found in the section. After one, checks across keys would only report its echo.
    bool is_sound() const { return value_.document().failures() == earlier_failures_; }
    /// Notes a fault of several keys together, at the one that was given last.
    void fail_together(std::initializer_list<std::string_view> keys, std::string cause);

    /// Every key that was not asked for is a fault.
    void reject_other_keys() { reject_other_keys({}, 0, {}); }
    /// The same for a section of one of `types`. A fault says which other types have the key.
    void reject_other_keys(Names types, std::size_t type, const TypeReader& read_type);

private:
    /// An empty section that only records what is asked for.
    Section(const Value& value, std::nullopt_t /*content*/);

    template <class Target, class Result>
    static void assign(Target& target, const std::optional<Result>& result) {
        if (result) target = static_cast<Target>(*result);
    }

    Names asked() const { return {asked_.data(), asked_count_}; }
    bool was_asked(std::string_view key) const;
    void reject(const Value& member, Names types, std::size_t type, const TypeReader& read_type);

    Value value_;
    std::size_t earlier_failures_;
    bool has_content_;
    std::array<std::string_view, 64> asked_;
    std::size_t asked_count_ = 0;
    std::size_t found_count_ = 0;
};

}  // namespace ibl::loader
