#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "ibl/model.hpp"

namespace ibl::cli {
namespace {

std::string as_text(const std::optional<SunFacts>& sun) {
    if (!sun) return "none";
    return fmt::format(
        "towards ({:.4f}), azimuth {:.1f} and elevation {:.1f} degrees, colour ({:.3f}), {:.1f} % of the light",
        fmt::join(sun->direction, ", "), sun->azimuth, sun->elevation, fmt::join(sun->color, ", "), 100 * sun->share);
}

void describe(const PictureFacts& facts, Console& console) {
    const auto row = [&](std::string_view name, const std::string& text) {
        console.say(fmt::format("{:14} {}", printable_ascii(name), text));
    };
    const Reduction& range = facts.luminance;
    row("size", fmt::format("{} x {}{}", facts.width, facts.height, facts.cube_cross ? ", a cube cross" : ""));
    row("channels", printable_ascii(fmt::format("{}", fmt::join(facts.channels, " "))));
    if (range.finite > 0) {
        row("mean", fmt::format("{:.5g}", fmt::join(facts.mean, " ")));
        row("luminance",
            fmt::format("{:.5g} at ({}) to {:.5g} at ({})", range.min, fmt::join(facts.place_of(range.min_index), ", "),
                        range.max, fmt::join(facts.place_of(range.max_index), ", ")));
    }
    row("bad pixels", fmt::format("{} negative, {} non-finite", facts.negative, range.non_finite));
    row("sun", as_text(facts.sun));
    constexpr std::array terms{"1", "y", "z", "x", "xy", "yz", "3zz-1", "xz", "xx-yy"};
    for (std::size_t i = 0; i < terms.size(); ++i) {
        const auto [red, green, blue] = facts.harmonics[i];
        row(fmt::format("sh {}", terms[i]), fmt::format("{:< 12.5g} {:< 12.5g} {: .5g}", red, green, blue));
    }
    for (const auto& [name, value] : facts.provenance) row(name, printable_ascii(value));
}

void describe(const ModelFacts& facts, Console& console) {
    const auto row = [&](std::string_view name, const std::string& text) {
        console.say(fmt::format("{:14} {}", name, text));
    };
    const auto list = [&](std::string_view name, const std::vector<std::string>& items) {
        if (items.empty()) row(name, "none");
        for (std::size_t i = 0; i < items.size(); ++i) row(i == 0 ? name : "", in_quotes(items[i]));
    };
    row("triangles", fmt::format("{} shown, {} stored", facts.triangles, facts.stored_triangles));
    row("bounds",
        fmt::format("({:.6g}) to ({:.6g})", fmt::join(facts.bounds.min, ", "), fmt::join(facts.bounds.max, ", ")));
    list("materials", facts.materials);
    list("variants", facts.variants);
    list("cameras", facts.cameras);
    list("lights", facts.lights);
    if (facts.animations.empty()) row("animations", "none");
    for (std::size_t i = 0; i < facts.animations.size(); ++i) {
        const auto& [name, seconds] = facts.animations[i];
        row(i == 0 ? "animations" : "", fmt::format("{}, {:.4g} s", in_quotes(name), seconds));
    }
    list("extensions", facts.extensions);
}

ExitStatus run_inspect(const Arguments& arguments, Console& console) {
    const std::filesystem::path file = arguments.files(1, 1, "one image or model").front();
    if (is_model_file(file)) {
        if (arguments.path("preview")) throw InputError("--preview is for images; to see a model, render it");
        const ModelFacts facts = inspect_model(file, console.observer().warn, arguments.paths("allow-files"));
        describe(facts, console);
        console.report_text(json_of(facts));
        return ExitStatus::done;
    }
    const PictureFacts facts =
        renderer_for(arguments).inspect_file(file, arguments.path("preview"), console.observer().warn);
    describe(facts, console);
    console.report_text(json_of(facts));
    return ExitStatus::done;
}

}  // namespace

Command inspect_command() {
    return {"inspect",
            "IMAGE|MODEL [OPTION]...",
            "Show the facts and faults of an environment map, a render or a model",
            {{"preview", "FILE", "Draw the image in false colour by stops, to a .png or .jpg"},
             allow_files_option(),
             device_option()},
            run_inspect};
}

}  // namespace ibl::cli
