#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "ibl/observer.hpp"
#include "image/image.hpp"
#include "scene/texture.hpp"

namespace ibl {

/// In halves, where those lose nothing.
std::shared_ptr<const TextureImage> float_texture(const Image& image, const TexelMeaning& meaning = {});

/// Decodes a PNG, JPEG, WebP, TIFF, BMP or TGA, told by its content, for a model: an EXIF orientation is ignored.
/// Throws an InputError that starts with `name`. `warn` hears of a colour profile that cannot be used.
std::shared_ptr<const TextureImage> decode_texture(std::string_view bytes, const std::string& name,
                                                   const WarningSink& warn = Observer().warn);

/// How many texels that would give. It fails in the same way for what can be seen without decoding.
std::int64_t count_texels(std::string_view bytes, const std::string& name);

/// One of those, or an EXR, Radiance or PFM, turned upright. It is read once for as long as anybody holds it.
/// `before_decoding` is called if it must be read, and may throw. Throws InputError.
std::shared_ptr<const TextureImage> load_texture(const std::filesystem::path& file, const WarningSink& warn,
                                                 const std::function<void()>& before_decoding);

/// How many texels that would give, by the file's header. Throws InputError.
std::int64_t count_texels(const std::filesystem::path& file);

/// One texel, in place of an image that is not to be decoded yet.
std::shared_ptr<const TextureImage> stand_in_texture();

}  // namespace ibl
