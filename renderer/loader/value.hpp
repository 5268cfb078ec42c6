#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <glm/vec3.hpp>

#include "core/color.hpp"
#include "core/limits.hpp"
#include "loader/document.hpp"
#include "loader/file_kinds.hpp"

namespace ibl::loader {

/// The numbers that a key allows.
struct Range {
    double low = 0;
    double high = 0;
    bool is_open = false;  ///< the ends themselves are not allowed
};

constexpr Range unit_range{0, 1};
constexpr Range coordinate_range{-limits::largest_length, limits::largest_length};
constexpr Range length_range{limits::smallest_length, limits::largest_length};
constexpr Range angle_range{-1e9, 1e9};
constexpr Range radiance_range{0, limits::largest_radiance};

/// A node of a document, with the way to it. Each reader either gives a valid result, or notes a fault in the document
/// and gives nothing. A value must not outlive its parent.
class Value {
public:
    Value(Document& document, const Node& node, const Value* parent = nullptr, std::uint32_t index = 0)
        : document_(&document), node_(&node), parent_(parent), index_(index) {}

    Document& document() const { return *document_; }
    const Node& node() const { return *node_; }
    std::string_view key() const { return document_->tree().key(*node_).spelling; }

    std::optional<double> number(Range range) const;
    /// Gives nothing, and notes no fault, for `word` in any letter case.
    std::optional<double> number_or(std::string_view word, Range range) const;
    std::optional<double> whole_number(Range range) const;
    std::optional<double> whole_number_or(std::string_view word, Range range) const;
    std::optional<bool> boolean() const;
    std::optional<std::string_view> text() const;
    std::optional<glm::dvec3> vector(Range range) const;
    std::optional<Color> color(Range range) const;
    /// The index of the name that the value spells, in any letter case.
    std::optional<std::size_t> choice(std::span<const std::string_view> names) const;
    /// A file that can be read. Its name is relative to the scene, or in an override to the current folder.
    std::optional<std::filesystem::path> file() const;
    /// The same for a folder.
    std::optional<std::filesystem::path> folder() const;
    /// As `file`, for one in whose place a preset may be named.
    std::optional<std::filesystem::path> map_file() const;
    /// The preset that this names in place of a file. Notes no fault.
    std::optional<Preset> preset() const;
    /// The path that this names, if it stands for tiles and no file has that very name. Notes no fault.
    std::optional<std::filesystem::path> tile_pattern() const;
    /// The array that this names, or else null. Notes no fault.
    std::shared_ptr<const Array::Content> array() const;
    /// The same, but an array that is no image is a fault.
    std::shared_ptr<const Array::Content> image_array() const;
    /// Whether this is a text that is meant as a file's or an array's name, and not as a number or a colour. Notes no
    /// fault.
    bool names_file() const;

    /// Whether this is a list or a map, as `kind` says.
    bool expect(Kind kind) const;
    /// Of a list or a map.
    std::uint32_t size() const { return node_->extent.size; }
    Value operator[](std::uint32_t index) const {
        return {*document_, document_->tree().child(*node_, index), this, index};
    }

    void fail(std::string cause) const;
    void warn(std::string cause) const;
    /// Notes that the value is not `expected`, and what it is.
    std::nullopt_t fail_as_not(std::string_view expected, std::string_view advice = {}) const;

    /// `objects.3.radius`
    std::string key_path() const;

private:
    /// From a number, or a text that holds one. Notes no fault.
    std::optional<double> as_number() const;
    std::string_view as_text() const;
    std::filesystem::path as_path() const;
    std::string description() const;
    std::nullopt_t fail_as_number(std::string_view noun, Range range) const;

    Document* document_;
    const Node* node_;
    const Value* parent_;
    std::uint32_t index_;
};

}  // namespace ibl::loader
