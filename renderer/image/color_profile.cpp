#include "image/color_profile.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "core/parallel.hpp"
#include "image/code_points.hpp"
#include "image/primaries.hpp"

namespace ibl {
namespace {

float top_level_of(const ColorTags& tags) { return tags.is_deep ? 65535 : 255; }

bool are_within(const Color& a, const Color& b, float margin) {
    return glm::all(glm::lessThanEqual(glm::abs(a - b), Color(margin)));
}

Color each_channel(const std::function<float(float)>& curve, const Color& color) {
    return {curve(color.r), curve(color.g), curve(color.b)};
}

/// Profiles of sRGB differ in how they round its primaries, and some have only a few points of its curve.
constexpr float primaries_margin = 0.004F;
constexpr float curve_margin = 1.5F / 255;

bool acts_as_srgb(const ColorTransform& make_linear) {
    constexpr int greys = 256;
    constexpr int steps = 5;
    std::vector<Color> probes;
    probes.reserve(greys + steps * steps * steps);
    for (int level = 0; level < greys; ++level) probes.emplace_back(static_cast<float>(level) / (greys - 1));
    for (int i = 0; i < steps * steps * steps; ++i)
        probes.push_back(Color(i % steps, i / steps % steps, i / (steps * steps)) / (steps - 1.0F));
    std::vector<Color> found = probes;
    make_linear(found);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const bool agrees = i < greys ? are_within(each_channel(linear_to_srgb, found[i]), probes[i], curve_margin)
                                      : are_within(found[i], each_channel(srgb_to_linear, probes[i]), primaries_margin);
        if (!agrees) return false;
    }
    return true;
}

ColorTransform curve_and_primaries(std::function<float(float)> curve, const Primaries& primaries,
                                   const ImageSource& source) {
    const glm::dmat3 matrix = conversion_to_rec709(primaries, source).value_or(glm::dmat3(1));
    return [curve = std::move(curve), matrix](std::span<Color> values) {
        for (Color& value : values) value = matrix * glm::dvec3(each_channel(curve, value));
    };
}

/// For a transform whose result is a sum over the channels: looks up what each level of each channel adds to black.
ColorTransform tabulated(const ColorTransform& make_linear, float top_level) {
    const auto levels = static_cast<std::size_t>(top_level) + 1;
    auto table = std::make_shared<std::vector<Color>>(3 * levels, Color(0));
    for (std::size_t i = 0; i < table->size(); ++i)
        (*table)[i][static_cast<int>(i / levels)] = static_cast<float>(i % levels) / top_level;
    make_linear(*table);
    const Color black = table->front();
    for (Color& entry : std::span(*table).subspan(levels)) entry -= black;
    return [table, levels, top_level](std::span<Color> values) {
        for (Color& value : values) {
            const glm::uvec3 level(glm::round(glm::clamp(value, 0.0F, 1.0F) * top_level));
            value = (*table)[level.r] + (*table)[levels + level.g] + (*table)[2 * levels + level.b];
        }
    };
}

std::optional<ColorProfile> unless_srgb(ColorProfile profile, bool adds_channels, const ColorTags& tags) {
    if (acts_as_srgb(profile.make_linear)) return std::nullopt;
    if (adds_channels) profile.make_linear = tabulated(profile.make_linear, top_level_of(tags));
    return profile;
}

std::optional<ColorProfile> profile_of_gamma(const ColorTags& tags, const ImageSource& source) {
    const Primaries primaries = tags.primaries.value_or(rec709_primaries);
    std::optional<float> gamma = tags.gamma;
    if (gamma && (*gamma < 0.1F || *gamma > 10)) {
        source.warn(fmt::format("its colour profile has a gamma of {:.3g}, which is ignored", *gamma));
        gamma.reset();
    }
    // This is how PNG describes sRGB to programs that know no better.
    if (are_alike(primaries, rec709_primaries) && std::abs(gamma.value_or(2.2F) - 2.2F) < 0.03F) return std::nullopt;
    const auto curve = [gamma](float value) { return gamma ? std::pow(value, *gamma) : srgb_to_linear(value); };
    return unless_srgb({curve_and_primaries(curve, primaries, source)}, true, tags);
}

/// Replaces the colours of the pixels from `begin` to `end`.
void redecode(const ColorProfile& profile, bool clips, std::size_t begin, std::size_t end, Image& image) {
    const bool has_straight = !image.straight_rgb.empty();
    std::vector<Color> colors(end - begin, Color(0));
    for (std::size_t i = 3 * begin; i < 3 * end; ++i) {
        const float alpha = image.opacity(i / 3);
        const float linear = has_straight ? image.straight_rgb[i] : alpha > 0 ? image.rgb[i] / alpha : 0;
        colors[i / 3 - begin][static_cast<int>(i % 3)] = linear_to_srgb(linear);
    }
    profile.make_linear(colors);
    for (std::size_t i = 3 * begin; i < 3 * end; ++i) {
        float value = colors[i / 3 - begin][static_cast<int>(i % 3)];
        if (!std::isfinite(value) || (clips && value < 0)) value = 0;
        if (has_straight) image.straight_rgb[i] = value;
        image.rgb[i] = value * image.opacity(i / 3);
    }
}

}  // namespace

std::optional<ColorProfile> color_profile(const ColorTags& tags, const ImageSource& source) {
    if (tags.code_points) {
        if (const std::optional<NamedEncoding> named = encoding_of(*tags.code_points, top_level_of(tags)))
            return unless_srgb({curve_and_primaries(named->curve, named->primaries, source), named->is_hdr}, true,
                               tags);
        source.warn(fmt::format("its colour profile, cICP {}/{}/{}, is not known, and is ignored",
                                tags.code_points->primaries, tags.code_points->transfer, tags.code_points->matrix));
    }
    if (const auto icc = tags.icc ? icc_transform(*tags.icc, tags.is_grey, source) : std::nullopt)
        return unless_srgb({icc->make_linear}, icc->adds_channels, tags);
    return profile_of_gamma(tags, source);
}

std::optional<glm::dmat3> conversion_by_profile(const ColorTags& tags, const ImageSource& source) {
    const auto icc = tags.icc && !tags.is_grey ? icc_transform(*tags.icc, false, source) : std::nullopt;
    if (!icc) return std::nullopt;
    const std::array axes{Color(1, 0, 0), Color(0, 1, 0), Color(0, 0, 1)};
    std::array found = axes;
    icc->make_linear(found);
    const auto is_same = [](const Color& a, const Color& b) { return are_within(a, b, primaries_margin); };
    if (std::ranges::equal(found, axes, is_same)) return std::nullopt;
    return glm::dmat3(found[0], found[1], found[2]);
}

void apply_color_tags(const ColorTags& tags, const ImageSource& source, ImageContent content, Image& image) {
    const std::optional<ColorProfile> profile = color_profile(tags, source);
    if (!profile) return;
    const bool is_light = content == ImageContent::color;
    if (!is_light) image.without_profile = std::make_shared<Image>(image);
    // A gain map multiplies the channels of the file's own primaries, so they must be recoverable.
    const bool clips = is_light && !image.lacks_gain_map;
    parallel_for(image.pixel_count(), 1 << 14,
                 [&](std::size_t begin, std::size_t end) { redecode(*profile, clips, begin, end, image); });
    image.from_integers = !profile->is_hdr;
}

}  // namespace ibl
