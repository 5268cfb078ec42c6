#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ibl/export.hpp"

namespace ibl {

/// Numbers that a scene names in place of a file: a map, a texture, or a mesh's `positions`, `triangles`, `normals` or
/// `uvs`. Copies share them, and they never change.
///
/// An image has the shape (height, width) or (height, width, 1 to 4), the top row first. Floats are read as an EXR's
/// are, and 8 or 16 bits as a PNG's.
class IBL_API Array {
public:
    using Values = std::variant<std::span<const float>, std::span<const std::uint8_t>, std::span<const std::uint16_t>,
                                std::span<const std::int64_t>>;

    /// Copies the values, whose last index runs fastest. Throws InputError unless they fill the shape.
    Array(std::vector<std::size_t> shape, const Values& values);

    const std::vector<std::size_t>& shape() const;
    Values values() const;

    /// Private to the library.
    struct Content;
    const std::shared_ptr<const Content>& content() const { return content_; }

private:
    std::shared_ptr<const Content> content_;
};

/// By the names that a scene calls them.
using Arrays = std::map<std::string, Array, std::less<>>;

}  // namespace ibl
