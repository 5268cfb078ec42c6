// The formulas and layouts are those of Adobe's Gain Map Specification and Google's Ultra HDR, of ISO 21496-1, and of
// Apple's "Applying Apple HDR effect to your photos".

#include "image/gain_curve.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "image/stb_codec.hpp"

namespace ibl {
namespace {

constexpr const char* adobe_gain_map = "http://ns.adobe.com/hdr-gain-map/1.0/";
constexpr const char* apple_gain_map = "http://ns.apple.com/HDRGainMap/1.0/";

/// The base image has this much of ISO's block too: two numbers of versions.
constexpr std::size_t iso_versions_size = 4;

GainCurve iso_curve(std::string_view block, const ImageSource& source) {
    const auto take = [&](std::size_t count) {
        if (block.size() < count) source.fail("its ISO 21496-1 metadata is cut short");
        const std::uint32_t number = stb::big_endian(block.substr(0, count));
        block.remove_prefix(count);
        return number;
    };
    if (take(2) != 0) source.fail("its ISO 21496-1 metadata is of a later version");
    take(2);
    const std::uint32_t flags = take(1);
    // libultrahdr writes these two flags of a draft.
    const bool is_backward = (flags & 4U) != 0;
    const bool shares_denominator = (flags & 8U) != 0;
    const std::uint32_t shared = shares_denominator ? take(4) : 0;
    const auto fraction = [&](bool is_signed) {
        const std::uint32_t bits = take(4);
        const double numerator = is_signed ? static_cast<double>(static_cast<std::int32_t>(bits)) : bits;
        const std::uint32_t denominator = shares_denominator ? shared : take(4);
        if (denominator == 0) source.fail("its ISO 21496-1 metadata divides by 0");
        return static_cast<float>(numerator / denominator);
    };

    const float base_headroom = fraction(false);
    const float other_headroom = fraction(false);
    GainCurve curve{.base_is_hdr = is_backward || base_headroom > other_headroom,
                    .in_base_space = (flags & 0x40U) != 0};
    const int channels = (flags & 0x80U) != 0 ? 3 : 1;
    for (int c = 0; c < 3; ++c) {
        for (Color* values :
             {&curve.least_stops, &curve.most_stops, &curve.gamma, &curve.base_offset, &curve.hdr_offset})
            (*values)[c] = c < channels ? fraction(values != &curve.gamma) : values->r;
    }
    return curve;
}

GainCurve adobe_curve(const Xmp& xmp, const ImageSource& source) {
    const auto channels = [&](const std::string& name, float absent) {
        const std::vector<double> values = xmp.numbers(adobe_gain_map + name);
        if (values.empty()) return Color(absent);
        if ((values.size() != 1 && values.size() != 3) ||
            !std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e9; }))
            source.fail(fmt::format("its hdrgm:{} is not one number or three", name));
        return Color(values.front(), values[values.size() / 2], values.back());
    };
    const std::vector<std::string> is_hdr = xmp.texts(adobe_gain_map + std::string("BaseRenditionIsHDR"));
    return {.least_stops = channels("GainMapMin", 0),
            .most_stops = channels("GainMapMax", 0),
            .gamma = channels("Gamma", 1),
            .base_offset = channels("OffsetSDR", 1.0F / 64),
            .hdr_offset = channels("OffsetHDR", 1.0F / 64),
            .base_is_hdr = !is_hdr.empty() && lower_case(is_hdr[0]) == "true"};
}

/// A fraction in Apple's maker note, which is a TIFF directory whose offsets count from the note's start.
std::optional<double> apple_note_value(std::string_view exif, std::uint32_t tag) {
    constexpr std::string_view header("Apple iOS\0\0\1MM", 14);
    constexpr std::size_t entry_size = 12;
    const std::string_view note = exif.substr(std::min(exif.find(header), exif.size()));
    const auto number = [&](std::size_t place, std::size_t size) {
        return stb::big_endian(note.substr(std::min(place, note.size()), size));
    };
    for (std::size_t index = 0; index < number(header.size(), 2); ++index) {
        const std::size_t entry = header.size() + 2 + entry_size * index;
        const std::size_t place = number(entry + 8, 4);
        if (number(entry, 2) == tag && number(place + 4, 4) != 0)
            return static_cast<std::int32_t>(number(place, 4)) / static_cast<double>(number(place + 4, 4));
    }
    return std::nullopt;
}

double apple_headroom_stops(const Xmp& xmp, std::string_view exif, const ImageSource& source) {
    const std::vector<double> headroom = xmp.numbers(apple_gain_map + std::string("HDRGainMapHeadroom"));
    if (!headroom.empty()) return std::log2(headroom[0]);
    const std::optional<double> range = apple_note_value(exif, 33);
    if (!range) source.fail("it is Apple's kind, and neither its XMP nor its maker note gives the headroom");
    const double gain = apple_note_value(exif, 48).value_or(0);
    if (*range < 1) return gain <= 0.01 ? 1.8 - 20 * gain : 1.601 - 0.101 * gain;
    return gain <= 0.01 ? 3 - 70 * gain : 2.303 - 0.303 * gain;
}

bool is_apple_gain_map(const Xmp& xmp) {
    const std::vector<std::string> type = xmp.texts("http://ns.apple.com/pixeldatainfo/1.0/AuxiliaryImageType");
    if (!type.empty()) return type[0].ends_with("hdrgainmap");
    return !xmp.texts(apple_gain_map + std::string("HDRGainMapVersion")).empty();
}

GainCurve checked_curve(const GainCurve& curve, const ImageSource& source) {
    for (int c = 0; c < 3; ++c) {
        const bool are_within =
            std::abs(curve.least_stops[c]) <= limits::stops && std::abs(curve.most_stops[c]) <= limits::stops;
        if (!are_within) source.fail(fmt::format("its gains are not within {} stops", limits::stops));
        if (curve.gamma[c] <= 0) source.fail("its gamma is not above 0");
    }
    return curve;
}

}  // namespace

float GainCurve::gain(int channel, float level) const {
    if (is_apples) {
        const float share = level < 0.081F ? level / 4.5F : std::pow((level + 0.099F) / 1.099F, 1 / 0.45F);  // Rec. 709
        return 1 + (std::exp2(most_stops[channel]) - 1) * share;
    }
    const float share = gamma[channel] == 1 ? level : std::pow(level, 1 / gamma[channel]);
    return std::exp2(least_stops[channel] + share * (most_stops[channel] - least_stops[channel]));
}

void JpegMetadata::add_segment(std::string_view segment) {
    constexpr std::string_view iso_name("urn:iso:std:iso:ts:21496:-1\0", 28);
    xmp.add_jpeg_segment(segment);
    if (segment.starts_with(iso_name)) iso_gain_map = segment.substr(iso_name.size());
    if (segment.starts_with("Exif") && exif.empty()) exif = segment;
}

std::optional<GainCurve> gain_curve_of(const JpegMetadata& image, const JpegMetadata& base, const ImageSource& source) {
    if (image.iso_gain_map.size() > iso_versions_size)
        return checked_curve(iso_curve(image.iso_gain_map, source), source);
    if (!image.xmp.texts(adobe_gain_map + std::string("GainMapMax")).empty())
        return checked_curve(adobe_curve(image.xmp, source), source);
    if (is_apple_gain_map(image.xmp)) {
        const double stops = std::max(apple_headroom_stops(image.xmp, base.exif, source), 0.0);
        return checked_curve({.most_stops = Color(static_cast<float>(stops)), .is_apples = true}, source);
    }
    if (image.xmp.is_damaged(adobe_gain_map)) source.fail("its XMP is not well-formed");
    return std::nullopt;
}

}  // namespace ibl
