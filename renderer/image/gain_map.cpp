#include "image/gain_map.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "core/parallel.hpp"
#include "ibl/error.hpp"
#include "image/color_profile.hpp"
#include "image/jpeg_segments.hpp"
#include "image/stb_codec.hpp"

namespace ibl {
namespace {

/// Moves to the start of the next JPEG, if there is one.
bool seek_next_jpeg(ImageSource& source) {
    while (source.remaining() > 0 && source.peek(3) != "\xff\xd8\xff") source.take_byte();
    return source.remaining() > 0;
}

/// The images that MPF or a GContainer directory lists follow each other, and a gain map says itself that it is one. So
/// the lists are not needed, which programs that edit metadata often leave with wrong offsets.
std::optional<GainMap> find_gain_map(ImageSource& source) {
    JpegMetadata of_base;
    source.seek(0);
    const ImageClaim base = walk_jpeg(source, [&](std::string_view segment) { of_base.add_segment(segment); });
    while (seek_next_jpeg(source)) {
        const std::uint64_t start = source.position();
        JpegMetadata metadata;
        const ImageClaim claim = walk_jpeg(source, [&](std::string_view segment) { metadata.add_segment(segment); });
        const std::optional<GainCurve> curve = gain_curve_of(metadata, of_base, source);
        if (!curve) continue;  // a preview, or a map of depth
        if (curve->base_is_hdr) return std::nullopt;

        source.check_claim(claim);
        const std::uint64_t length = source.position() - start;
        source.seek(start);
        GainMap found{{claim.width, claim.height}, stb::decode_rgba(source.take(length), source, claim), *curve};
        found.to_rec709 = conversion_by_profile(base.colors, source).value_or(glm::dmat3(1));
        turn_upright(found.levels, claim.width, claim.height, base.orientation);
        if (base.orientation.swaps_sides()) std::swap(found.size.x, found.size.y);
        const ColorTags& colors = curve->in_base_space || !claim.colors.icc ? base.colors : claim.colors;
        found.to_rec709 = conversion_by_profile(colors, source).value_or(glm::dmat3(1));
        return found;
    }
    source.fail("no image in the file has the metadata of one");
}

/// Bilinear, from 0 to 1. `place` counts from the centre of the first texel.
Color gain_levels_at(const GainMap& gain_map, glm::dvec2 place) {
    place = glm::clamp(place, glm::dvec2(0), glm::dvec2(gain_map.size - 1));
    const glm::ivec2 first(place);
    const glm::ivec2 second = glm::min(first + 1, gain_map.size - 1);
    const glm::vec2 share = place - glm::dvec2(first);
    const auto texel = [&](int x, int y) {
        const std::uint8_t* level = &gain_map.levels[4 * (static_cast<std::size_t>(y) * gain_map.size.x + x)];
        return Color(level[0], level[1], level[2]);
    };
    const auto row = [&](int y) { return glm::mix(texel(first.x, y), texel(second.x, y), share.x); };
    return glm::mix(row(first.y), row(second.y), share.y) / 255.0F;
}

}  // namespace

std::optional<GainMap> read_gain_map(ImageSource& source) {
    try {
        return find_gain_map(source);
    } catch (const InputError& error) {
        std::string_view cause = error.what();
        if (cause.starts_with(source.name() + ": ")) cause.remove_prefix(source.name().size() + 2);
        source.warn(fmt::format("its gain map cannot be used, so the sun and lamps are far too dim: {}", cause));
        return std::nullopt;
    }
}

void apply_gain_map(const GainMap& gain_map, Image& image) {
    const GainCurve& curve = gain_map.curve;
    const glm::dvec2 scale = glm::dvec2(gain_map.size) / glm::dvec2(image.width, image.height);
    const glm::mat3 to_rec709 = gain_map.to_rec709;
    const glm::mat3 from_rec709 = glm::inverse(gain_map.to_rec709);
    parallel_for(image.height, 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            for (int x = 0; x < image.width; ++x) {
                const std::size_t pixel = y * image.width + x;
                const Color levels = gain_levels_at(gain_map, (glm::dvec2(x, y) + 0.5) * scale - 0.5);
                const Color gain(curve.gain(0, levels.r), curve.gain(1, levels.g), curve.gain(2, levels.b));
                const Color light =
                    to_rec709 * ((from_rec709 * image.color(pixel) + curve.base_offset) * gain - curve.hdr_offset);
                for (int c = 0; c < 3; ++c) image.rgb[3 * pixel + c] = std::max(light[c], 0.0F);
            }
        }
    });
    image.from_integers = false;
}

}  // namespace ibl
