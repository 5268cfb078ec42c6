#include "image/icc_profile.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <lcms2.h>
#include <glm/vector_relational.hpp>

#include "image/primaries.hpp"

namespace ibl {
namespace {

using OpenProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

OpenProfile linear_rec709_profile() {
    const Primaries& p = rec709_primaries;
    const cmsCIExyY white{p[6], p[7], 1};
    const cmsCIExyYTRIPLE colors{{p[0], p[1], 1}, {p[2], p[3], 1}, {p[4], p[5], 1}};
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1), cmsFreeToneCurve);
    if (!line) throw std::bad_alloc();
    const std::array curves{line.get(), line.get(), line.get()};
    OpenProfile profile(cmsCreateRGBProfile(&white, &colors, curves.data()), cmsCloseProfile);
    if (!profile) throw std::bad_alloc();
    return profile;
}

/// Little CMS accepts any numbers in a profile, such as a matrix of zeros.
bool keeps_white(const ColorTransform& make_linear) {
    std::array white{Color(1)};
    make_linear(white);
    return glm::all(glm::greaterThan(white[0], Color(0.2F))) && glm::all(glm::lessThan(white[0], Color(5)));
}

}  // namespace

std::optional<IccTransform> icc_transform(std::string_view profile, bool is_grey, const ImageSource& source) {
    const auto ignore = [&](std::string_view cause) {
        source.warn(fmt::format("its colour profile {}, and is ignored", cause));
        return std::nullopt;
    };
    const OpenProfile own(
        profile.empty() ? nullptr : cmsOpenProfileFromMem(profile.data(), static_cast<cmsUInt32Number>(profile.size())),
        cmsCloseProfile);
    if (!own) return ignore("is damaged");
    const cmsColorSpaceSignature space = cmsGetColorSpace(own.get());
    const bool is_for_grey = space == cmsSigGrayData;
    if (is_for_grey && !is_grey) return ignore("is for a grey image");
    if (!is_for_grey && space != cmsSigRgbData)
        return ignore(space == cmsSigCmykData ? "is for inks" : "is not for RGB");

    // Grey is the first of three floats.
    const cmsUInt32Number format = is_for_grey ? TYPE_GRAY_FLT | EXTRA_SH(2) : TYPE_RGB_FLT;
    cmsHTRANSFORM made =
        cmsCreateTransform(own.get(), format, linear_rec709_profile().get(), TYPE_RGB_FLT, INTENT_RELATIVE_COLORIMETRIC,
                           cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOCACHE | cmsFLAGS_NOOPTIMIZE);
    if (made == nullptr) return ignore("is damaged");
    ColorTransform make_linear = [kept = std::shared_ptr<void>(made, cmsDeleteTransform)](std::span<Color> values) {
        cmsDoTransform(kept.get(), values.data(), values.data(), static_cast<cmsUInt32Number>(values.size()));
    };
    if (!keeps_white(make_linear)) return ignore("is damaged");
    const bool has_grid = std::ranges::any_of(std::array{cmsSigAToB0Tag, cmsSigAToB1Tag, cmsSigDToB1Tag},
                                              [&](cmsTagSignature tag) { return cmsIsTag(own.get(), tag) != 0; });
    return IccTransform{std::move(make_linear), is_for_grey || !has_grid};
}

}  // namespace ibl
