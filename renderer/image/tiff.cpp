#include "image/tiff.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include <fmt/format.h>
#include <half.h>

#include "core/parallel.hpp"
#include "image/color_profile.hpp"
#include "image/primaries.hpp"
#include "image/tiff_file.hpp"

namespace ibl::tiff {
namespace {

/// How a file's samples are stored. Strips count as tiles that are as wide as the image.
struct Layout {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t tile_width = 0;
    std::uint32_t tile_height = 0;
    std::uint16_t samples = 1;  ///< in a pixel
    std::uint16_t bits = 1;
    std::uint16_t format = SAMPLEFORMAT_UINT;
    std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    bool is_planar = false;
    bool is_premultiplied = false;
    bool explains_alpha = false;

    bool holds_floats() const { return format == SAMPLEFORMAT_IEEEFP; }
    std::size_t colors() const { return photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_LOGLUV ? 3 : 1; }
    /// Whether the samples are grey or three colours, as against a palette, inks, chroma or packed bits.
    bool is_plain() const {
        return (photometric <= PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_LOGLUV) && samples >= colors() &&
               (bits == 16 || bits == 32 || bits == (holds_floats() ? 64 : 8));
    }
    bool has_alpha() const { return is_plain() && samples > colors(); }
};

Layout read_layout(const TiffFile& file) {
    Layout layout;
    layout.photometric = file.field(TIFFTAG_PHOTOMETRIC, layout.photometric);
    // From here on, libtiff shows such a file as floats of CIE XYZ.
    if (layout.photometric == PHOTOMETRIC_LOGLUV)
        TIFFSetField(file.handle(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    layout.width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    layout.height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    const bool is_tiled = TIFFIsTiled(file.handle()) != 0;
    layout.tile_width = is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : layout.width;
    layout.tile_height = is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                  : std::min(file.field(TIFFTAG_ROWSPERSTRIP, layout.height), layout.height);
    layout.samples = file.field(TIFFTAG_SAMPLESPERPIXEL, layout.samples);
    layout.bits = file.field(TIFFTAG_BITSPERSAMPLE, layout.bits);
    layout.format = file.field(TIFFTAG_SAMPLEFORMAT, layout.format);
    layout.is_planar = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;

    std::uint16_t extras = 0;
    const std::uint16_t* meanings = nullptr;
    TIFFGetField(file.handle(), TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    const int meaning = extras > 0 ? meanings[0] : EXTRASAMPLE_UNSPECIFIED;
    // An alpha that is not explained is taken as EXR has it for floats, and as PNG has it for integers.
    layout.explains_alpha = meaning != EXTRASAMPLE_UNSPECIFIED;
    layout.is_premultiplied = layout.explains_alpha ? meaning == EXTRASAMPLE_ASSOCALPHA : layout.holds_floats();
    return layout;
}

void check_kind(const TiffFile& file, const Layout& layout, const ImageSource& source) {
    const bool is_preview = (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    if (is_preview || file.field<const std::uint8_t*>(TIFFTAG_DNGVERSION) != nullptr)
        source.fail("it is a camera's raw file, or a TIFF that starts with a preview; export the full picture");
    const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(compression) == 0)
        source.fail(fmt::format("libtiff cannot decode its compression, number {}; save it with ZIP", compression));
    if (layout.format != SAMPLEFORMAT_UINT && !layout.holds_floats())
        source.fail("its TIFF samples are signed or complex; save it with floats or unsigned integers");
    if (std::array<char, 1024> why{}; !layout.is_plain() && TIFFRGBAImageOK(file.handle(), why.data()) == 0)
        source.fail(fmt::format("this kind of TIFF is not read; save it as RGB of 8, 16 or 32 bits ({})", why.data()));
}

ImageClaim checked_claim(const TiffFile& file, const Layout& layout, const ImageSource& source) {
    check_kind(file, layout, source);
    constexpr double best_ratio = 100'000;  // generous, even for Zstandard
    const bool is_compressed = file.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE;
    // Chroma may be stored for fewer pixels than luminance.
    const int samples = layout.photometric == PHOTOMETRIC_YCBCR ? 1 : layout.samples;
    const double pixel_bytes = samples * (layout.bits / 8.0) / (is_compressed ? best_ratio : 1);
    ImageClaim claim{layout.width, layout.height, pixel_bytes * layout.width * layout.height};
    source.check_claim(claim);
    source.check_claim({layout.tile_width, layout.tile_height, pixel_bytes * layout.tile_width * layout.tile_height});

    TIFF* handle = file.handle();
    const std::uint32_t pieces = TIFFIsTiled(handle) != 0 ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
    for (std::uint32_t piece = 0; piece < pieces; ++piece) {
        const std::uint64_t start = std::min(TIFFGetStrileOffset(handle, piece), source.size());
        if (TIFFGetStrileByteCount(handle, piece) > source.size() - start) source.fail_cut_short();
    }
    return claim;
}

template <class Sample>
float value_of(Sample sample) {
    if constexpr (std::is_integral_v<Sample>) {
        return static_cast<float>(sample) / static_cast<float>(std::numeric_limits<Sample>::max());
    } else {
        return static_cast<float>(sample);
    }
}

/// Copies one channel of the tile at `left` and `top`, whose samples lie `step` apart.
template <class Sample>
void place_channel(const Sample* tile, std::size_t step, std::size_t channel, const Layout& layout, std::size_t left,
                   std::size_t top, Image& image) {
    const bool is_color = channel < layout.colors();
    float* const target = is_color ? &image.rgb[channel] : image.alpha.data();
    const std::size_t stride = is_color ? 3 : 1;
    const std::size_t columns = std::min<std::size_t>(layout.tile_width, layout.width - left);
    const std::size_t rows = std::min<std::size_t>(layout.tile_height, layout.height - top);
    for (std::size_t y = 0; y < rows; ++y) {
        for (std::size_t x = 0; x < columns; ++x)
            target[stride * ((top + y) * layout.width + left + x)] = value_of(tile[step * (y * layout.tile_width + x)]);
    }
}

template <class Sample>
void read_tiles(const TiffFile& file, const Layout& layout, Image& image) {
    TIFF* handle = file.handle();
    const std::size_t step = layout.is_planar ? 1 : layout.samples;
    BulkVector<Sample> tile(step * layout.tile_width * layout.tile_height);
    const auto decode = [&](std::uint32_t left, std::uint32_t top, std::uint16_t plane) {
        const auto size = static_cast<tmsize_t>(sizeof(Sample) * tile.size());
        const tmsize_t decoded =
            TIFFIsTiled(handle) != 0
                ? TIFFReadEncodedTile(handle, TIFFComputeTile(handle, left, top, 0, plane), tile.data(), size)
                : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, top, plane), tile.data(), size);
        if (decoded < size / layout.tile_height * std::min(layout.tile_height, layout.height - top)) file.fail();
    };
    const std::size_t channels = layout.colors() + (layout.has_alpha() ? 1 : 0);
    for (std::uint32_t top = 0; top < layout.height; top += layout.tile_height) {
        for (std::uint32_t left = 0; left < layout.width; left += layout.tile_width) {
            for (std::size_t channel = 0; channel < channels; ++channel) {
                if (layout.is_planar || channel == 0) decode(left, top, static_cast<std::uint16_t>(channel));
                place_channel(&tile[layout.is_planar ? 0 : channel], step, channel, layout, left, top, image);
            }
        }
    }
}

void read_plain(const TiffFile& file, const Layout& layout, Image& image) {
    if (layout.has_alpha()) image.alpha.resize(image.pixel_count());
    if (layout.holds_floats()) {
        if (layout.bits == 16) read_tiles<Imath::half>(file, layout, image);
        if (layout.bits == 32) read_tiles<float>(file, layout, image);
        if (layout.bits == 64) read_tiles<double>(file, layout, image);
    } else {
        if (layout.bits == 8) read_tiles<std::uint8_t>(file, layout, image);
        if (layout.bits == 16) read_tiles<std::uint16_t>(file, layout, image);
        if (layout.bits == 32) read_tiles<std::uint32_t>(file, layout, image);
    }
    if (layout.colors() == 3) return;
    for (std::size_t i = 0; i < image.rgb.size(); i += 3)
        std::fill_n(&image.rgb[i], 3, layout.photometric == PHOTOMETRIC_MINISWHITE ? 1 - image.rgb[i] : +image.rgb[i]);
}

/// libtiff makes 8-bit colours of the other kinds. It is asked for the file's own orientation, and so flips nothing.
void read_through_rgba(const TiffFile& file, const Layout& layout, Orientation orientation, Image& image) {
    BulkVector<std::uint32_t> pixels(image.pixel_count());
    if (TIFFReadRGBAImageOriented(file.handle(), layout.width, layout.height, pixels.data(), orientation.number, 1) ==
        0)
        file.fail();
    for (std::size_t i = 0; i < image.rgb.size(); ++i)
        image.rgb[i] = value_of(static_cast<std::uint8_t>(pixels[i / 3] >> (8 * (i % 3))));
}

ColorTags color_tags_of(const TiffFile& file, const Layout& layout) {
    ColorTags tags{.is_grey = layout.photometric <= PHOTOMETRIC_MINISBLACK,
                   .is_deep = layout.is_plain() && layout.bits > 8};
    std::uint32_t size = 0;
    const char* profile = nullptr;
    if (TIFFGetField(file.handle(), TIFFTAG_ICCPROFILE, &size, &profile) != 0) tags.icc.emplace(profile, size);
    const auto* colors = file.field<const float*>(TIFFTAG_PRIMARYCHROMATICITIES);
    const auto* white = file.field<const float*>(TIFFTAG_WHITEPOINT);
    if (colors == nullptr) return tags;
    Primaries& primaries = tags.primaries.emplace(rec709_primaries);
    std::copy_n(colors, 6, primaries.begin());
    if (white != nullptr) std::copy_n(white, 2, primaries.begin() + 6);
    return tags;
}

std::optional<glm::dmat3> conversion_of(const ColorTags& tags, const Layout& layout, const ImageSource& source) {
    if (layout.photometric == PHOTOMETRIC_LOGLUV) return xyz_to_rec709();
    if (!layout.holds_floats()) return std::nullopt;
    return tags.primaries ? conversion_to_rec709(*tags.primaries, source) : conversion_by_profile(tags, source);
}

/// Replaces each value of colour by `change(value, alpha)`.
template <class Change>
void change_values(Image& image, const Change& change) {
    parallel_for(image.rgb.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) image.rgb[i] = change(image.rgb[i], image.opacity(i / 3));
    });
}

}  // namespace

bool is_tiff(std::string_view file) {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, file.substr(0, 4)) > 0;
}

ImageClaim survey(ImageSource& source) {
    const TiffFile file(source);
    return checked_claim(file, read_layout(file), source);
}

Samples read_samples(ImageSource& source, ImageContent content) {
    const TiffFile file(source);
    const Layout layout = read_layout(file);
    const ImageClaim claim = checked_claim(file, layout, source);
    const Orientation orientation{file.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT)};
    Image image = source.make_image(claim.width, claim.height, claim.fewest_bytes);
    image.from_integers = !layout.holds_floats();
    if (layout.is_plain()) {
        read_plain(file, layout, image);
    } else {
        read_through_rgba(file, layout, orientation, image);
    }

    if (layout.has_alpha() && image.from_integers && layout.is_premultiplied)
        change_values(image, [](float value, float alpha) { return alpha > 0 ? std::min(value / alpha, 1.F) : value; });
    if (content == ImageContent::color) image.alpha = {};
    turn_upright(image, orientation);
    const ColorTags tags = color_tags_of(file, layout);
    return {{std::move(image), conversion_of(tags, layout, source), tags.icc && !tags.primaries},
            layout.is_plain() ? layout.bits : 8,
            tags,
            layout.has_alpha() && layout.holds_floats() && layout.is_premultiplied,
            layout.explains_alpha};
}

StoredImage read(ImageSource& source, ImageContent content) {
    Samples samples = read_samples(source, content);
    Image& image = samples.stored.image;
    if (image.from_integers) {
        if (samples.bits > 8) image.white_level = 65535;
        change_values(image, [](float value, float /*alpha*/) { return srgb_to_linear(value); });
        if (content == ImageContent::as_stored && !image.alpha.empty()) image.straight_rgb = image.rgb;
    }
    if (!image.alpha.empty() && !samples.is_premultiplied)
        change_values(image, [](float value, float alpha) { return value * alpha; });
    if (image.from_integers) apply_color_tags(samples.colors, source, content, image);
    if (samples.stored.conversion && samples.stored.is_by_profile && content != ImageContent::color)
        image.without_profile = std::make_shared<Image>(image);
    return std::move(samples.stored);
}

}  // namespace ibl::tiff
