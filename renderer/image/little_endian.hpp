#pragma once

#include <bit>
#include <initializer_list>
#include <string>

namespace ibl {

template <class Number>
void append_numbers(std::string& bytes, std::initializer_list<Number> numbers) {
    static_assert(std::endian::native == std::endian::little);
    bytes.append(reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number));
}

inline void pad_to(std::string& bytes, std::size_t multiple, char filler = '\0') {
    bytes.resize((bytes.size() + multiple - 1) / multiple * multiple, filler);
}

}  // namespace ibl
