#include "model/texture_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include "core/file_memory.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/color_profile.hpp"
#include "image/formats.hpp"
#include "image/png_reader.hpp"
#include "image/stb_codec.hpp"
#include "image/tiff.hpp"
#include "image/webp.hpp"

namespace ibl {
namespace {

bool is_float_format(std::string_view bytes) {
    return bytes.starts_with("v/1\1") || bytes.starts_with("#?") || bytes.starts_with("PF") || bytes.starts_with("Pf");
}

/// What is not finite counts as 0.
glm::vec4 float_texel(const Image& image, std::size_t pixel) {
    glm::vec4 texel(image.color(pixel), image.opacity(pixel));
    for (int c = 0; c < 4; ++c) texel[c] = std::isfinite(texel[c]) ? texel[c] : 0;
    return texel;
}

template <class Pack>
std::shared_ptr<const TextureImage> packed_texture(const Image& image, TexelDepth depth, const TexelMeaning& meaning,
                                                   const Pack& pack) {
    constexpr std::size_t size = sizeof(pack(glm::vec4()));
    BulkVector<std::uint8_t> texels(size * image.pixel_count());
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        const auto texel = pack(float_texel(image, pixel));
        std::memcpy(&texels[size * pixel], &texel, size);
    }
    return std::make_shared<TextureImage>(image.width, image.height, std::move(texels), depth, meaning);
}

TexelMeaning meaning_of_integers(const ColorTags& tags, const ImageSource& source) {
    const std::optional<ColorProfile> profile = color_profile(tags, source);
    return profile ? TexelMeaning{profile->make_linear, profile->is_hdr} : TexelMeaning();
}

std::shared_ptr<const TextureImage> stored_float_texture(const StoredImage& stored, bool is_premultiplied) {
    TexelMeaning meaning{.is_by_profile = stored.is_by_profile, .is_premultiplied = is_premultiplied};
    if (stored.conversion) {
        meaning.make_linear = [matrix = glm::dmat3(glm::mat3(*stored.conversion))](std::span<Color> colors) {
            for (Color& color : colors) color = fused_product(matrix, color);
        };
    }
    return float_texture(stored.image, meaning);
}

std::shared_ptr<const TextureImage> tiff_texture(ImageSource& source) {
    auto [stored, bits, colors, is_premultiplied, explains_alpha] =
        tiff::read_samples(source, ImageContent::everything);
    if (is_premultiplied && explains_alpha) {
        for (std::size_t i = 0; i < stored.image.rgb.size(); ++i) {
            if (const float alpha = stored.image.alpha[i / 3]; alpha > 0) stored.image.rgb[i] /= alpha;
        }
    }
    if (!stored.image.from_integers) return stored_float_texture(stored, is_premultiplied && !explains_alpha);
    const TexelMeaning meaning = meaning_of_integers(colors, source);
    if (bits == 8)
        return packed_texture(stored.image, TexelDepth::byte, meaning,
                              [](const glm::vec4& v) { return glm::packUnorm4x8(v); });
    return packed_texture(stored.image, TexelDepth::word, meaning,
                          [](const glm::vec4& v) { return glm::packUnorm4x16(v); });
}

/// A model's coordinates were made for the texels as they are stored, and glTF says so.
enum class ExifUse { ignored, followed };

/// A texture's file whose structure and size have been checked.
class SurveyedTexture {
public:
    SurveyedTexture(
        std::string_view bytes, const std::string& name, const WarningSink& warn = [](const std::string&) {})
        : bytes_(bytes), stream_(std::string(bytes)), source_(stream_, name, warn), claim_(survey()) {
        source_.check_claim(claim_);
    }

    std::int64_t texels() const { return claim_.width * claim_.height; }
    std::shared_ptr<const TextureImage> decode(ExifUse exif) {
        if (tiff::is_tiff(bytes_)) return tiff_texture(source_);
        const Orientation orientation = exif == ExifUse::followed ? claim_.orientation : Orientation();
        const auto image_of = [&](BulkVector<std::uint8_t> texels, TexelDepth depth) {
            auto width = static_cast<int>(claim_.width);
            auto height = static_cast<int>(claim_.height);
            turn_upright(texels, width, height, orientation);
            if (orientation.swaps_sides()) std::swap(width, height);
            return std::make_shared<TextureImage>(width, height, std::move(texels), depth,
                                                  meaning_of_integers(claim_.colors, source_));
        };
        if (webp::is_webp(bytes_)) return image_of(webp::decode_rgba(bytes_, source_, claim_), TexelDepth::byte);
        if (bytes_.starts_with("\x89PNG"))
            return image_of(decode_png_rgba(source_), claim_.colors.is_deep ? TexelDepth::word : TexelDepth::byte);
        return image_of(stb::decode_rgba(bytes_, source_, claim_), TexelDepth::byte);
    }

private:
    ImageClaim survey() {
        if (bytes_.starts_with("\x89PNG")) return survey_png(source_);
        if (bytes_.starts_with("\xff\xd8")) return survey_jpeg(source_);
        if (webp::is_webp(bytes_)) return webp::survey(bytes_, source_);
        if (tiff::is_tiff(bytes_)) return tiff::survey(source_);
        if (bytes_.starts_with("\xabKTX"))
            source_.fail(
                "KTX and Basis textures are not read; convert it with `ktx extract --transcode rgba8 IN OUT.png`");
        if (const std::optional<ImageClaim> claim = stb::survey_bitmap(bytes_)) return *claim;
        source_.fail(
            "a texture must be a PNG, JPEG, WebP, TIFF, BMP or TGA image; a scene's own may also be EXR, Radiance or "
            "PFM");
    }

    std::string_view bytes_;
    std::istringstream stream_;
    ImageSource source_;
    ImageClaim claim_;
};

}  // namespace

std::shared_ptr<const TextureImage> float_texture(const Image& image, const TexelMeaning& meaning) {
    for (std::size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        const glm::vec4 texel = float_texel(image, pixel);
        if (glm::unpackHalf4x16(glm::packHalf4x16(texel)) != texel)
            return packed_texture(image, TexelDepth::single, meaning, [](const glm::vec4& same) { return same; });
    }
    return packed_texture(image, TexelDepth::half, meaning,
                          [](const glm::vec4& texel) { return glm::packHalf4x16(texel); });
}

std::shared_ptr<const TextureImage> load_texture(const std::filesystem::path& file, const WarningSink& warn,
                                                 const std::function<void()>& before_decoding) try {
    static FileMemory<TextureImage> memory;
    return memory.load(file, warn, [&](const WarningSink& sink, std::vector<FileLookup>& /*lookups*/) {
        before_decoding();
        const std::string bytes = read_file(file);
        if (is_float_format(bytes))
            return stored_float_texture(read_stored(file, ImageContent::everything, sink), true);
        SurveyedTexture surveyed(bytes, to_utf8(file), sink);
        require_memory(4 * surveyed.texels(), "the texture " + to_utf8(file));
        return surveyed.decode(ExifUse::followed);
    });
} catch (const std::bad_alloc&) {
    throw InputError(fmt::format("{}: {}", to_utf8(file), not_enough_memory("its texels")));
}

std::int64_t count_texels(const std::filesystem::path& file) {
    readable_size(file);  // explains a missing file or a folder, which the stream cannot
    std::ifstream stream(file, std::ios::binary);
    ImageSource source(stream, to_utf8(file), Observer().warn);
    const std::string start(source.peek(4));
    if (!is_float_format(start)) return count_texels(read_file(file), to_utf8(file));
    if (start.starts_with('v')) return count_exr_pixels(source);
    return start.starts_with('#') ? count_radiance_pixels(source) : count_pfm_pixels(source);
}

std::shared_ptr<const TextureImage> stand_in_texture() {
    return std::make_shared<TextureImage>(1, 1, BulkVector<std::uint8_t>(4, 0));
}

std::shared_ptr<const TextureImage> decode_texture(std::string_view bytes, const std::string& name,
                                                   const WarningSink& warn) {
    return SurveyedTexture(bytes, name, warn).decode(ExifUse::ignored);
}

std::int64_t count_texels(std::string_view bytes, const std::string& name) {
    return SurveyedTexture(bytes, name).texels();
}

}  // namespace ibl
