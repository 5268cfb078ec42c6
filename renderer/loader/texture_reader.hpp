#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "loader/section.hpp"
#include "scene/material.hpp"

namespace ibl::loader {

/// Reads `scale`, `rotation` and `offset`.
glm::mat3x2 read_texture_transform(Section& section);

/// Reads the textures of a scene file. An image is read once, however often it is named.
class TextureReader {
public:
    /// Gives the parameter the texture and the factor of `value`: a file's name, or keys and values.
    void read(const Value& value, Parameter parameter, Material& material);

    /// The file's image as a texture of the parameter, with the defaults, and as it is stored: `used_as` comes next. A
    /// fault is noted at `place`.
    std::optional<Texture> texture_of(const std::filesystem::path& file, Parameter parameter, const Value& place);

    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    struct Shelved {
        std::shared_ptr<const TextureImage> image;
        std::string fault;
    };

    Shelved load(const std::filesystem::path& file, const WarningSink& warn);
    std::optional<Texture> named_by(const Value& name, Parameter parameter);

    std::map<std::filesystem::path, Shelved> by_file_;
    std::vector<std::filesystem::path> files_;
    std::int64_t texels_ = 0;
};

}  // namespace ibl::loader
