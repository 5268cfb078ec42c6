#include "model/texture_file.hpp"

#include <sstream>

#include "image/formats.hpp"
#include "image/stb_codec.hpp"

namespace ibl {
namespace {

/// A texture's file whose structure and size have been checked.
class SurveyedTexture {
public:
    SurveyedTexture(std::string_view bytes, const std::string& name)
        : bytes_(bytes), stream_(std::string(bytes)), source_(stream_, name, {}), claim_(survey()) {
        source_.check_claim(claim_);
    }

    std::int64_t texels() const { return claim_.width * claim_.height; }
    std::shared_ptr<const TextureImage> decode() const {
        return std::make_shared<TextureImage>(static_cast<int>(claim_.width), static_cast<int>(claim_.height),
                                              stb::decode_rgba(bytes_, source_, claim_));
    }

private:
    ImageClaim survey() {
        if (bytes_.starts_with("\x89PNG")) return survey_png(source_);
        if (bytes_.starts_with("\xff\xd8")) return survey_jpeg(source_);
        if (const std::optional<ImageClaim> claim = stb::survey_bitmap(bytes_)) return *claim;
        source_.fail("a texture must be a PNG, JPEG, BMP or TGA image, and this is none");
    }

    std::string_view bytes_;
    std::istringstream stream_;
    ImageSource source_;
    ImageClaim claim_;
};

}  // namespace

std::shared_ptr<const TextureImage> decode_texture(std::string_view bytes, const std::string& name) {
    return SurveyedTexture(bytes, name).decode();
}

std::int64_t count_texels(std::string_view bytes, const std::string& name) {
    return SurveyedTexture(bytes, name).texels();
}

}  // namespace ibl
