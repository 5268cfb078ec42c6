#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <glm/mat3x2.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/bulk_vector.hpp"

/// Meshes and their textures as plain data, with glTF's conventions.
namespace ibl {

/// Triangles of one material. Each attribute is empty or has a finite value for every position.
struct Mesh {
    BulkVector<glm::vec3> positions;
    BulkVector<glm::uvec3> triangles;              ///< anticlockwise from outside, and none degenerate
    BulkVector<glm::vec3> normals;                 ///< without them, faces are flat
    BulkVector<glm::vec4> tangents;                ///< without them, normal maps follow the texture coordinates
    BulkVector<glm::vec4> colors;                  ///< linear, with alpha
    std::array<BulkVector<glm::vec2>, 2> uv_sets;  ///< (0, 0) is an image's top left corner
};

/// Four bytes a texel, as the file has them: the role decides whether they are sRGB.
struct TextureImage {
    int width = 0;
    int height = 0;
    BulkVector<std::uint8_t> rgba;
};

enum class Wrap : std::uint32_t { repeat, clamp, mirror };

struct Texture {
    std::uint32_t image = 0;   ///< index into Scene::images
    std::uint32_t uv_set = 0;  ///< 0 or 1
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool nearest = false;
    glm::mat3x2 transform{1};  ///< times (u, v, 1)
};

/// Each multiplies the material's own value, and reads the channels that glTF says.
enum class TextureRole { color, emission, metallic_roughness, normal, transmission, clearcoat, clearcoat_roughness };
constexpr std::size_t texture_roles = 7;

enum class AlphaMode : std::uint32_t { opaque, mask, blend };

/// What varies over the surface of a mesh's material.
struct Texturing {
    std::array<std::optional<Texture>, texture_roles> textures;  ///< in the order of TextureRole
    float normal_scale = 1;
    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha = 1;
    float alpha_cutoff = 0.5F;
    bool vertex_colors = false;  ///< whether a mesh's colours, if it has any, multiply the material's

    std::optional<Texture>& texture(TextureRole role) { return textures[static_cast<std::size_t>(role)]; }
};

}  // namespace ibl
