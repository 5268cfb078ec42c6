#include "job/diagnose/advice.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

namespace ibl {
namespace {

double to_hundredths(double value) { return std::round(100 * value) / 100; }

bool is_near(double value, double usual) { return std::abs(value / usual - 1) < 0.08; }

Cause cause_of_gain(const PictureFaults& faults, double stops) {
    const char* reason = is_near(faults.gain, std::numbers::pi) || is_near(1 / faults.gain, std::numbers::pi)
                             ? "A factor of pi is usually one division by pi too few or too many."
                             : "The usual reasons are an exposure, and an intensity on the map.";
    const double of_curve = faults.curve == Curve::bright_aces ? bright_aces_gain : 1;
    return {
        "gain", faults.gain, reason, {fmt::format("film.exposure={:.2f}", stops + std::log2(faults.gain * of_curve))}};
}

Cause cause_of_curve(const PictureFaults& faults, double stops) {
    Cause cause{"tonemap", name_of_curve(faults), "Switch the engine's tone mapping off, or give both the same."};
    if (faults.curve != Curve::reinhard) cause.settings = {"film.tonemap=" + name_of_curve(faults)};
    if (faults.curve != Curve::bright_aces) return cause;
    cause.advice = "It is the ACES of three.js, which first divides the light by 0.6.";
    cause.settings.push_back(fmt::format("film.exposure={:.2f}", stops + std::log2(bright_aces_gain)));
    return cause;
}

/// Its advice is only the usual reason.
Cause cause_of(const PictureFaults& faults, PictureFault kind, double stops) {
    using enum PictureFault;
    if (kind == flip_vertical)
        return {"flip_vertical", {}, "OpenGL reads pixels back from the bottom row up, and Vulkan's y points down."};
    if (kind == flip_horizontal)
        return {"flip_horizontal", {}, "The usual reason is a left-handed view or projection matrix."};
    if (kind == channels)
        return {"channels", order_of_channels(faults), "The usual reason is a BGRA swap chain that is saved as RGBA."};
    if (kind == gain) return cause_of_gain(faults, stops);
    if (kind == tonemap) return cause_of_curve(faults, stops);
    if (faults.encoding == Encoding::never)
        return {"no_srgb", {}, "Linear values went to a target that is not sRGB, and no shader encoded them."};
    return {"double_srgb", {}, "The usual reason is a shader that encodes for a target that does so too."};
}

Cause cause_of_lens(const Scene& scene, double zoom) {
    const double fov = to_hundredths(zoomed_fov(scene.camera, zoom));
    const bool is_sideways = is_near(zoom, static_cast<double>(scene.film.height) / scene.film.width);
    return {
        "fov",
        fov,
        fmt::format("The screenshot's vertical field of view is {:.1f} degrees, not {:.4g}. {}", fov, scene.camera.fov,
                    is_sideways ? "The engine probably takes the angle for the horizontal one."
                                : "Check which axis the angle is for, and that it is the whole angle."),
        {fmt::format("camera.fov={}", fov)}};
}

Cause cause_of(const SceneFaults& faults, SceneFault kind, const Scene& scene) {
    using enum SceneFault;
    if (kind == fov) return cause_of_lens(scene, faults.zoom);
    if (kind == map_mirrored)
        return {"map_mirrored",
                {},
                "The map is mirrored from left to right. The usual reason is a cube map, whose faces are left-handed, "
                "read without negating an axis."};
    if (kind == no_multiscatter)
        return {"no_multiscatter",
                {},
                "Rough metals are too dark: light that scatters more than once between facets is lost. Energy "
                "compensation brings it back.",
                {"render.multiscatter=false"}};
    if (kind == roughness_not_squared)
        return {"roughness_not_squared",
                {},
                "Surfaces are too rough: the roughness is taken for GGX's alpha, which should be its square."};
    const double degrees = to_hundredths(std::remainder(faults.rotation, 360));
    return {"map_rotation",
            degrees,
            fmt::format("The map is turned by {:.1f} degrees. Engines disagree on which axis the middle of a map "
                        "faces, and on which way it turns.",
                        degrees),
            {fmt::format("environment.rotation={}",
                         to_hundredths(std::remainder(scene.environment.rotation + degrees, 360)))}};
}

Cause with_settings_said(Cause cause) {
    if (!cause.settings.empty()) cause.advice += " To match it:";
    for (const std::string& setting : cause.settings) cause.advice += " --set " + setting;
    return cause;
}

}  // namespace

Diagnosis worded(const Explanation& found, const Scene& scene, double stops) {
    if (!found.holds)
        return {.message =
                    "The screenshot is unlike this scene, and nothing explains it. Check that it has the same objects, "
                    "camera and map."};
    std::vector<std::pair<double, Cause>> causes;
    for (const auto& [worth, kind] : found.picture_causes) {
        Cause cause = cause_of(found.picture, kind, stops);
        cause.advice = fmt::format("The screenshot {}. {}", describe_fault(found.picture, kind), cause.advice);
        causes.emplace_back(worth, std::move(cause));
    }
    for (const auto& [worth, kind] : found.scene_causes) causes.emplace_back(worth, cause_of(found.scene, kind, scene));
    std::ranges::stable_sort(causes, std::greater(), [](const auto& one) { return one.first; });

    Diagnosis diagnosis{.is_explained = true,
                        .message = causes.empty()
                                       ? "The screenshot shows none of the usual faults."
                                       : fmt::format("{} {} the difference.", causes.size(),
                                                     causes.size() == 1 ? "cause explains" : "causes explain")};
    for (auto& [worth, cause] : causes) diagnosis.causes.push_back(with_settings_said(std::move(cause)));
    if (found.lacks_occlusion) {
        diagnosis.limits.push_back(with_settings_said(
            {"no_occlusion",
             {},
             "Objects neither shade nor mirror each other. That is no fault: a prefiltered map cannot give it.",
             {"render.occlusion=false"}}));
    }
    if (found.scene.hides_map)
        diagnosis.limits.push_back(with_settings_said(
            {"no_background", {}, "The map is not drawn behind the objects.", {"environment.visible=false"}}));
    return diagnosis;
}

}  // namespace ibl
