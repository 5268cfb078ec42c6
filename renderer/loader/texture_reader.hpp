#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "loader/section.hpp"
#include "loader/texture_budget.hpp"
#include "scene/material.hpp"

namespace ibl::loader {

/// Reads `scale`, `rotation` and `offset`.
glm::mat3x2 read_texture_transform(Section& section);

/// Reads the textures of a scene file. An image is read once, however often it is named.
class TextureReader {
public:
    explicit TextureReader(TextureBudget& budget) : budget_(budget) {}

    /// Gives the parameter the texture and the factor of `value`: a file's name, or keys and values.
    void read(const Value& value, Parameter parameter, Material& material);

    /// The file's image as a texture of the parameter, with the defaults, and as it is stored: `used_as` comes next. A
    /// fault is noted at `place`.
    std::optional<Texture> texture_of(const std::filesystem::path& file, Parameter parameter, const Value& place);

    /// The same for the tiles that `pattern` stands for.
    std::optional<Texture> texture_of_tiles(const std::filesystem::path& pattern, Parameter parameter,
                                            const Value& place);

    /// Keeps a search of `subject`, a folder or a pattern, so that a file that arrives later is noticed.
    void remember_search(const std::filesystem::path& subject, const FileLookup::Search& search);

    const std::vector<std::filesystem::path>& files() const { return files_; }
    const std::vector<FileLookup>& lookups() const { return lookups_; }

private:
    struct Entry {
        std::shared_ptr<const TextureImage> image;
        std::string fault;
    };

    Entry load(const std::filesystem::path& file, const WarningSink& warn);
    std::optional<Texture> named_by(const Value& name, Parameter parameter);

    TextureBudget& budget_;
    std::map<std::filesystem::path, Entry> by_file_;
    std::map<std::filesystem::path, std::shared_ptr<const TextureImage>> by_pattern_;
    std::vector<std::filesystem::path> files_;
    std::set<std::filesystem::path> searched_;
    std::vector<FileLookup> lookups_;
};

}  // namespace ibl::loader
