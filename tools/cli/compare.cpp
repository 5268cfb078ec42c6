#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/compare_options.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "job/outputs.hpp"
#include "report/batch_report.hpp"

namespace ibl::cli {
namespace {

bool has_thresholds(const Arguments& arguments) {
    constexpr std::array names{"fail", "failrelative", "failpercent", "hardfail"};
    return std::ranges::any_of(names, [&](const char* name) { return arguments.has(name); });
}

ExitStatus run_compare(const Arguments& arguments, Console& console) {
    const std::vector<std::filesystem::path> files = arguments.files(2, 2, "an image and its golden");
    const CompareOptions options = read_compare_options(arguments);
    const std::optional<std::filesystem::path> diff = arguments.path("diff");
    if (diff) {
        if (is_linear(output_format(*diff))) {
            throw InputError(fmt::format("{}: a picture of the difference must be a .png or a .jpg", to_utf8(*diff)));
        }
        check_outputs({*diff}, files);
    }
    const auto warn = [&](const std::string& message) { console.warn(message); };
    const Image image = read_image(files[0], ImageContent::everything, warn);
    const Image golden = read_image(files[1], ImageContent::everything, warn);

    const Comparison comparison = compare_images(image, golden, options);
    if (comparison.mode == CompareMode::noise && has_thresholds(arguments)) {
        console.warn("noise mode uses no thresholds; add --mode threshold to apply them");
    }
    if (diff) write_image(*diff, draw_difference(image, golden, options));

    console.say(comparison.message);
    console.say(fmt::format("{} mode, RMS error {:.4g}, largest error {:.4g}", to_string(comparison.mode),
                            comparison.rmse, comparison.max_error));
    console.report(to_json(comparison));
    return comparison.agree ? ExitStatus::done : ExitStatus::differs_or_failed;
}

}  // namespace

Command compare_command() {
    return {"compare", "IMAGE GOLDEN [OPTION]...", "Say whether two images agree, telling noise from change",
            with_compare_options({{"diff", "FILE", "Draw where they differ, to a .png or .jpg"}}), run_compare};
}

}  // namespace ibl::cli
