#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analysis/false_color.hpp"
#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/outputs.hpp"

namespace ibl::cli {
namespace {

Json as_json(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }
Json as_json(const glm::ivec2& place) { return {place.x, place.y}; }

std::vector<std::string> channel_names(const Image& image) {
    std::vector<std::string> names{"R", "G", "B"};
    if (!image.alpha.empty()) names.emplace_back("A");
    for (const Layer& layer : image.layers) names.insert(names.end(), layer.channels.begin(), layer.channels.end());
    return names;
}

Json as_json(const Image& image, const Inspection& inspection) {
    const Statistics& statistics = inspection.statistics;
    const Reduction& range = statistics.luminance;
    const auto if_any = [&](const Json& value) { return range.finite > 0 ? value : Json(); };
    Json harmonics = Json::array();
    for (const glm::dvec3& coefficient : statistics.harmonics) harmonics.push_back(as_json(coefficient));
    const std::optional<Sun>& sun = inspection.sun;
    return {{"width", image.width},
            {"height", image.height},
            {"channels", channel_names(image)},
            {"mean", if_any(as_json(statistics.mean))},
            {"luminance",
             {{"min", if_any(range.min)},
              {"max", if_any(range.max)},
              {"min_at", if_any(as_json(place_of(range.min_index, image)))},
              {"max_at", if_any(as_json(place_of(range.max_index, image)))}}},
            {"negative", statistics.negative},
            {"non_finite", range.non_finite},
            {"sun", sun ? Json{{"direction", as_json(sun->direction)}, {"share", sun->share}} : Json()},
            {"sh", harmonics},
            {"provenance", inspection.provenance.empty() ? Json() : Json(inspection.provenance)},
            {"warnings", inspection.warnings}};
}

std::string as_text(const std::optional<Sun>& sun) {
    if (!sun) return "none";
    return fmt::format("towards ({:.4f}, {:.4f}, {:.4f}), elevation {:.1f} degrees, {:.1f} % of the light",
                       sun->direction.x, sun->direction.y, sun->direction.z, 90 - 180 * sun->uv().y, 100 * sun->share);
}

void describe(const Image& image, const Inspection& inspection, Console& console) {
    const auto row = [&](std::string_view name, const std::string& text) {
        console.say(fmt::format("{:14} {}", printable_ascii(name), text));
    };
    const Statistics& statistics = inspection.statistics;
    const Reduction& range = statistics.luminance;
    row("size", fmt::format("{} x {}", image.width, image.height));
    row("channels", printable_ascii(fmt::format("{}", fmt::join(channel_names(image), " "))));
    if (range.finite > 0) {
        const glm::ivec2 darkest = place_of(range.min_index, image);
        const glm::ivec2 brightest = place_of(range.max_index, image);
        row("mean", fmt::format("{:.5g} {:.5g} {:.5g}", statistics.mean.r, statistics.mean.g, statistics.mean.b));
        row("luminance", fmt::format("{:.5g} at ({}, {}) to {:.5g} at ({}, {})", range.min, darkest.x, darkest.y,
                                     range.max, brightest.x, brightest.y));
    }
    row("bad pixels", fmt::format("{} negative, {} non-finite", statistics.negative, range.non_finite));
    row("sun", as_text(inspection.sun));
    constexpr std::array terms{"1", "y", "z", "x", "xy", "yz", "3zz-1", "xz", "xx-yy"};
    for (std::size_t i = 0; i < terms.size(); ++i) {
        const glm::dvec3& value = statistics.harmonics[i];
        row(fmt::format("sh {}", terms[i]), fmt::format("{:< 12.5g} {:< 12.5g} {: .5g}", value.r, value.g, value.b));
    }
    for (const auto& [name, value] : inspection.provenance) row(name, printable_ascii(value));
}

ExitStatus run_inspect(const Arguments& arguments, Console& console) {
    const std::filesystem::path file = arguments.files(1, 1, "one image").front();
    const std::optional<std::filesystem::path> preview = arguments.path("preview");
    if (preview && is_linear(output_format(*preview))) {
        throw InputError(fmt::format("{}: a preview must be a .png or a .jpg", to_utf8(*preview)));
    }
    std::vector<std::string> file_warnings;
    const Image image = read_image(file, ImageContent::everything, [&](const std::string& message) {
        console.warn(message);
        file_warnings.push_back(message);
    });
    if (preview) check_outputs({*preview}, {file});

    Device device(device_spec(arguments));
    Inspection inspection = inspect(device, image);
    if (preview) write_image(*preview, draw_false_color(image, inspection));

    describe(image, inspection, console);
    for (const std::string& warning : inspection.warnings) console.warn(fmt::format("{}: {}", to_utf8(file), warning));
    inspection.warnings.insert(inspection.warnings.end(), file_warnings.begin(), file_warnings.end());
    console.report(as_json(image, inspection));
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
