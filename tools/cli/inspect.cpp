#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

/// The column and the row.
std::array<std::size_t, 2> place_of(std::size_t pixel, const PictureFacts& facts) {
    return {pixel % facts.width, pixel / facts.width};
}

Json as_json(const PictureFacts& facts) {
    const Reduction& range = facts.luminance;
    const auto if_any = [&](const Json& value) { return range.finite > 0 ? value : Json(); };
    return {{"width", facts.width},
            {"height", facts.height},
            {"channels", facts.channels},
            {"mean", if_any(facts.mean)},
            {"luminance",
             {{"min", if_any(range.min)},
              {"max", if_any(range.max)},
              {"min_at", if_any(place_of(range.min_index, facts))},
              {"max_at", if_any(place_of(range.max_index, facts))}}},
            {"negative", facts.negative},
            {"non_finite", range.non_finite},
            {"sun", facts.sun ? Json{{"direction", facts.sun->direction}, {"share", facts.sun->share}} : Json()},
            {"sh", facts.harmonics},
            {"provenance", facts.provenance.empty() ? Json() : Json(facts.provenance)},
            {"warnings", facts.warnings}};
}

std::string as_text(const std::optional<SunFacts>& sun) {
    if (!sun) return "none";
    return fmt::format("towards ({:.4f}), elevation {:.1f} degrees, {:.1f} % of the light",
                       fmt::join(sun->direction, ", "), sun->elevation, 100 * sun->share);
}

void describe(const PictureFacts& facts, Console& console) {
    const auto row = [&](std::string_view name, const std::string& text) {
        console.say(fmt::format("{:14} {}", printable_ascii(name), text));
    };
    const Reduction& range = facts.luminance;
    row("size", fmt::format("{} x {}", facts.width, facts.height));
    row("channels", printable_ascii(fmt::format("{}", fmt::join(facts.channels, " "))));
    if (range.finite > 0) {
        row("mean", fmt::format("{:.5g}", fmt::join(facts.mean, " ")));
        row("luminance", fmt::format("{:.5g} at ({}) to {:.5g} at ({})", range.min,
                                     fmt::join(place_of(range.min_index, facts), ", "), range.max,
                                     fmt::join(place_of(range.max_index, facts), ", ")));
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

ExitStatus run_inspect(const Arguments& arguments, Console& console) {
    const PictureFacts facts = renderer_for(arguments).inspect_file(arguments.files(1, 1, "one image").front(),
                                                                    arguments.path("preview"), console.observer().warn);
    describe(facts, console);
    console.report(as_json(facts));
    return ExitStatus::done;
}

}  // namespace

Command inspect_command() {
    return {"inspect",
            "IMAGE [OPTION]...",
            "Show the facts and faults of an environment map or a render",
            {{"preview", "FILE", "Draw the image in false colour by stops, to a .png or .jpg"}, device_option()},
            run_inspect};
}

}  // namespace ibl::cli
