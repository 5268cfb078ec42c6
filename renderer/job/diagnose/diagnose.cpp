#include "job/diagnose/diagnose.hpp"

#include <cmath>

#include <fmt/format.h>

#include "compare/flip/flip_comparison.hpp"
#include "compare/mask.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/diagnose/advice.hpp"
#include "job/output/outputs.hpp"
#include "loader/scene_loader.hpp"
#include "post/exposure.hpp"
#include "report/sheet.hpp"

namespace ibl {
namespace {

Image read_screenshot(const std::filesystem::path& file, const DiagnoseOptions& options, const WarningSink& warn) {
    Image image = read_image(file, ImageContent::everything, warn);
    if (options.ignore_profiles) image = Image(image.ignoring_profile());
    // Some engines leave 0 in the alpha of an opaque picture.
    const bool ignores_alpha =
        options.ignore_alpha || std::ranges::all_of(image.alpha, [](float alpha) { return alpha == 0; });
    if (ignores_alpha && !image.straight_rgb.empty()) image.rgb = std::move(image.straight_rgb);
    if (ignores_alpha) image.alpha = {};
    constexpr int least_side = 8;
    if (std::min(image.width, image.height) < least_side)
        throw InputError(fmt::format("{}: it has {} x {} pixels, and a side needs {}", to_utf8(file), image.width,
                                     image.height, least_side));
    return image;
}

std::vector<std::uint8_t> read_mask_for(const Image& screenshot, const std::optional<std::filesystem::path>& file) {
    if (!file) return {};
    PictureMask mask = read_mask(*file);
    if (mask.width == screenshot.width && mask.height == screenshot.height) return std::move(mask.values);
    throw InputError(fmt::format("{}: the mask has {} x {} pixels, and the screenshot {} x {}", to_utf8(*file),
                                 mask.width, mask.height, screenshot.width, screenshot.height));
}

/// A screenshot of another shape shows as much from top to bottom, as engines have it.
Scene scene_for(const Image& screenshot, const std::filesystem::path& file, JobOptions job, const WarningSink& warn) {
    Scene scene = load_scene(file, job.overrides, warn, {}, job.allowed_folders);
    const double own_width = static_cast<double>(scene.film.width) / scene.film.height * screenshot.height;
    if (std::abs(own_width - screenshot.width) <= 1) return scene;
    job.overrides.push_back({"film.width", std::to_string(screenshot.width), "the screenshot"});
    job.overrides.push_back({"film.height", std::to_string(screenshot.height), "the screenshot"});
    return load_scene(file, job.overrides, Observer().warn, {}, job.allowed_folders);
}

Image as_image(const Screen& screen) {
    Image image{.width = screen.size.x, .height = screen.size.y, .from_integers = true};
    for (const glm::vec4& pixel : screen.pixels) {
        for (int c = 0; c < 3; ++c) image.rgb.push_back(srgb_to_linear(pixel[c]));
    }
    return image;
}

DisplayImage as_display(const Screen& screen) {
    DisplayImage shown{.width = screen.size.x, .height = screen.size.y};
    for (const glm::vec4& pixel : screen.pixels) {
        for (int c = 0; c < 4; ++c)
            shown.rgba.push_back(c == 3 ? 255 : static_cast<std::uint8_t>(std::lround(255 * std::min(pixel[c], 1.0F))));
    }
    return shown;
}

/// `mask` has the screenshot's own size.
double mean_flip_of(const Screen& ours, const Screen& theirs, const Image& screenshot,
                    std::span<const std::uint8_t> mask) {
    Image image = as_image(ours);
    Image golden = as_image(theirs);
    std::vector<std::uint8_t> counted;
    for (std::size_t i = 0; !mask.empty() && i < image.pixel_count(); ++i) {
        const std::size_t x = (2 * (i % image.width) + 1) * screenshot.width / image.width / 2;
        const std::size_t y = (2 * (i / image.width) + 1) * screenshot.height / image.height / 2;
        counted.push_back(mask[y * screenshot.width + x]);
    }
    if (std::ranges::count(counted, 1) == 0) counted.clear();
    for (Image* one : {&image, &golden}) {
        if (!counted.empty()) blank_outside(counted, *one);
    }
    return compare_with_flip({image, golden, counted}, {}).error.mean;
}

}  // namespace

Diagnosis run_diagnosis(Engine& engine, const std::filesystem::path& screenshot_file,
                        const std::filesystem::path& scene_file, const DiagnoseOptions& options,
                        const Observer& observer) {
    engine.check(options.job.render);
    const Image screenshot = read_screenshot(screenshot_file, options, observer.warn);
    const std::vector<std::uint8_t> mask = read_mask_for(screenshot, options.mask);
    const Scene scene = scene_for(screenshot, scene_file, options.job, observer.warn);
    if (options.picture) {
        check_is_for_screens(*options.picture, "the picture of a diagnosis");
        check_render_outputs({*options.picture}, {}, {scene_file, screenshot_file, options.mask.value_or("")}, scene);
    }

    constexpr double most_pixels = 400 * 400;
    const glm::ivec2 whole(screenshot.width, screenshot.height);
    const glm::ivec2 size =
        static_cast<double>(screenshot.pixel_count()) > most_pixels ? size_with(whole, most_pixels) : whole;
    const int samples = std::min(scene.render.samples, 32);
    Prober prober(engine, scene, options.job.render, observer);
    const Image plain = prober.render({}, size, samples, true);
    const double stops = scene.film.exposure ? *scene.film.exposure : automatic_stops(plain);
    // A linear screenshot has no curve to find, and is looked at through one that clips nothing.
    const bool is_shown = screenshot.from_integers;
    const Fitter fitter(screenshot, mask,
                        {{.curve = is_shown ? Curve::ours : Curve::reinhard, .tonemap = scene.film.tonemap},
                         std::exp2(stops),
                         is_shown});
    const Explanation found = explain(prober, fitter);
    Diagnosis diagnosis = worded(found, scene, stops);

    const auto shown = [&](const Image& radiance, const PictureFaults& faults) {
        return arranged(toned(radiance, std::exp2(stops), faults), faults, fitter.backdrop());
    };
    const Image small = resized(screenshot, size);
    const Screen theirs =
        is_shown ? arranged(toned(small, 1, {}), {}, fitter.backdrop()) : shown(small, fitter.setting().sound);
    const Screen ours = shown(plain, fitter.setting().sound);
    Screen fitted =
        found.holds ? shown(prober.render(found.scene, size, samples, !found.lacks_occlusion), found.picture) : ours;
    diagnosis.before = mean_flip_of(ours, theirs, screenshot, mask);
    diagnosis.after = mean_flip_of(fitted, theirs, screenshot, mask);
    if (diagnosis.causes.empty() && diagnosis.after > diagnosis.before) {
        diagnosis.after = diagnosis.before;
        fitted = ours;
    }
    constexpr double plain_to_see = 0.15;
    if (found.holds && diagnosis.after > plain_to_see)
        diagnosis.message += " A visible difference is left, whose cause is not among those that are searched for.";
    if (!options.picture) return diagnosis;
    Sheet sheet({{"screenshot"}, {"ours"}, {"fitted"}});
    sheet.set(0, as_display(theirs));
    sheet.set(1, as_display(ours));
    sheet.set(2, as_display(fitted));
    write_image(*options.picture, sheet.draw(observer.warn));
    return diagnosis;
}

}  // namespace ibl
