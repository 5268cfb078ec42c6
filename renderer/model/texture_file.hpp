#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "scene/texture.hpp"

namespace ibl {

/// Decodes a PNG, JPEG, BMP or TGA, told by its content. Throws an InputError that starts with `name`.
std::shared_ptr<const TextureImage> decode_texture(std::string_view bytes, const std::string& name);

/// How many texels that would give. It fails in the same way for what can be seen without decoding.
std::int64_t count_texels(std::string_view bytes, const std::string& name);

}  // namespace ibl
