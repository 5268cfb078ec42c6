#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace ibl {

/// A 64-bit fingerprint (XXH3) of a sequence of values. It tells contents apart; it is no defence against forgery.
class Hasher {
public:
    Hasher& add_bytes(std::span<const std::byte> bytes);
    Hasher& add(std::string_view text) { return add_bytes(std::as_bytes(std::span(text))); }

    /// `T` must have no padding, whose bytes are arbitrary.
    template <class T>
    Hasher& add_value(const T& value) {
        static_assert(std::is_trivially_copyable_v<T>);
        return add_bytes(std::as_bytes(std::span(&value, 1)));
    }
    template <class... Values>
    Hasher& add_each(const Values&... values) {
        (add_value(values), ...);
        return *this;
    }
    template <class Range>
    Hasher& add_values(const Range& values) {
        return add_bytes(std::as_bytes(std::span(values)));
    }

    std::uint64_t value() const { return state_; }
    std::string hex() const;

private:
    std::uint64_t state_ = 0;
};

}  // namespace ibl
