#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "core/color.hpp"

namespace ibl {

/// A texture's file and its options.
struct MtlMap {
    std::string name;
    glm::vec2 offset{0};
    glm::vec2 scale{1};
    bool clamp = false;
    float bump_multiplier = 1;
    float gain = 1;
    std::optional<int> channel;
    std::optional<bool> srgb;
};

/// What follows one `newmtl`. Keys are asked for in lower case. A value is parsed when it is asked for, so a fault in
/// one that nothing uses does no harm; otherwise it is an InputError with the line.
class MtlDefinition {
public:
    MtlDefinition(std::string name, std::filesystem::path file, bool names_blender)
        : name_(std::move(name)), file_(std::move(file)), names_blender_(names_blender) {}

    void add(std::string key, std::string_view value, std::size_t line);

    const std::string& name() const { return name_; }
    const std::filesystem::path& file() const { return file_; }
    /// Whether the comments at the top of its file do.
    bool names_blender() const { return names_blender_; }

    bool has(const std::string& key) const { return statements_.contains(key); }
    std::optional<float> number(const std::string& key) const;
    /// As written. Nothing for the forms `spectral` and `xyz`.
    std::optional<Color> color(const std::string& key) const;
    std::optional<MtlMap> map(const std::string& key) const;

    /// The file, the line and the material, for a message about a key that it has.
    std::string place(const std::string& key) const;

private:
    struct Statement {
        std::string value;
        std::size_t line = 0;
    };

    std::string_view value(const std::string& key) const;
    float finite(const std::string& key, std::string_view word) const;
    bool take_option(const std::string& key, std::string_view& rest, MtlMap& map) const;

    std::string name_;
    std::filesystem::path file_;
    bool names_blender_;
    std::map<std::string, Statement> statements_;
};

/// tinyobjloader cannot do this job: it reads a bad number as 0, knows keys in one case only, and cannot say what was
/// left out.
std::vector<MtlDefinition> read_mtl(std::string bytes, const std::filesystem::path& file);

}  // namespace ibl
