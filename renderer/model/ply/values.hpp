#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "ibl/error.hpp"
#include "model/ply/header.hpp"
#include "model/words.hpp"

namespace ibl {

/// The numbers after the header, in order. A double holds every type exactly.
class PlyValues {
public:
    PlyValues(const PlyHeader& header, std::string file)
        : rest_(header.body), encoding_(header.encoding), file_(std::move(file)) {}

    /// Calls `read_row` for each of the element's rows.
    template <class ReadRow>
    void each_row(const PlyElement& element, ReadRow read_row) {
        if (element.properties.empty()) return;
        element_ = element.name;
        for (row_ = 0; row_ < element.count; ++row_) read_row();
    }

    double next(PlyType type) { return encoding_ == PlyEncoding::ascii ? next_word() : next_bytes(type); }

    std::uint32_t index_below(double value, std::uint64_t end, std::string_view what) const {
        const bool in_range = value >= 0 && value < static_cast<double>(end);  // NaN is not
        if (!in_range) fail(fmt::format("{} {} is out of range", what, value));
        const auto whole = static_cast<std::uint32_t>(value);
        if (whole != value) fail(fmt::format("{} {} is not a whole number", what, value));
        return whole;
    }

    /// How many values of the property follow.
    std::uint32_t length(const PlyProperty& property) {
        if (!property.length_type) return 1;
        return index_below(next(*property.length_type), std::numeric_limits<std::uint32_t>::max(), "list length");
    }

    void skip(const PlyProperty& property) {
        for (std::uint32_t left = length(property); left > 0; --left) next(property.type);
    }

    void read_list(const PlyProperty& property, std::vector<double>& list) {
        list.clear();
        for (std::uint32_t left = length(property); left > 0; --left) list.push_back(next(property.type));
    }

    /// Fails unless a float can hold the value.
    double finite(double value, std::string_view what) const {
        if (!(std::abs(value) <= std::numeric_limits<float>::max())) fail(fmt::format("{} is not finite", what));
        return value;
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("{}: element {}, number {}: {}", file_, shown_word(element_), row_, cause));
    }

private:
    double next_word() {
        const std::string_view word = take_word(rest_);
        if (word.empty()) fail("the file is cut short");
        const auto value = number_in_word<double>(word);
        // Microsoft's older C libraries print 1.#QNAN, -1.#IND and 1.#INF.
        if (!value && word.find("1.#") <= 1) return std::numeric_limits<double>::quiet_NaN();
        if (!value) fail(shown_word(word) + " is not a number");
        return *value;
    }

    /// With the size known, compilers make one load of each loop.
    template <unsigned Bytes>
    std::uint64_t next_bits() const {
        const auto at = [&](unsigned place) { return std::uint64_t{static_cast<unsigned char>(rest_[place])}; };
        std::uint64_t bits = 0;
        if (encoding_ == PlyEncoding::big_endian) {
            for (unsigned i = 0; i < Bytes; ++i) bits |= at(i) << 8 * (Bytes - 1 - i);
        } else {
            for (unsigned i = 0; i < Bytes; ++i) bits |= at(i) << 8 * i;
        }
        return bits;
    }

    double next_bytes(PlyType type) {
        if (rest_.size() < type.bytes) fail("the file is cut short");
        const std::uint64_t bits = type.bytes == 4   ? next_bits<4>()
                                   : type.bytes == 1 ? next_bits<1>()
                                   : type.bytes == 2 ? next_bits<2>()
                                                     : next_bits<8>();
        rest_.remove_prefix(type.bytes);
        if (type.kind == PlyType::Kind::real) {
            return type.bytes == 8 ? std::bit_cast<double>(bits)
                                   : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        }
        const unsigned spare_bits = type.kind == PlyType::Kind::signed_integer ? 64 - 8 * type.bytes : 0;
        return static_cast<double>(static_cast<std::int64_t>(bits << spare_bits) >> spare_bits);
    }

    std::string_view rest_;
    PlyEncoding encoding_;
    std::string file_;
    std::string_view element_;
    std::uint64_t row_ = 0;
};

}  // namespace ibl
