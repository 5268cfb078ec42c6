#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ibl {

struct PlyType {
    enum class Kind { signed_integer, unsigned_integer, real };
    Kind kind = Kind::real;
    unsigned bytes = 4;
};

struct PlyProperty {
    std::string_view name;
    PlyType type;
    std::optional<PlyType> length_type;  ///< of a list
};

struct PlyElement {
    std::string_view name;
    std::uint64_t count = 0;
    std::vector<PlyProperty> properties;
};

enum class PlyEncoding { ascii, little_endian, big_endian };

/// Its views point into the file's bytes.
struct PlyHeader {
    PlyEncoding encoding = PlyEncoding::ascii;
    std::vector<PlyElement> elements;  ///< the body is long enough for their counts
    std::vector<std::string_view> texture_files;
    std::string_view body;
};

/// Throws an InputError that names `file`.
PlyHeader parse_ply_header(std::string_view bytes, const std::string& file);

}  // namespace ibl
