#include <limits>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/provenance.hpp"
#include "job/merge_job.hpp"
#include "job/outputs.hpp"

namespace ibl::cli {
namespace {

Tonemap read_tonemap(const Arguments& arguments) {
    const std::vector<std::string> names(tonemap_names.begin(), tonemap_names.end());
    return static_cast<Tonemap>(std::ranges::find(names, arguments.choice("tonemap", names).value_or(names.front())) -
                                names.begin());
}

ExitStatus run_merge(const Arguments& arguments, Console& console) {
    const auto parts = arguments.files(1, std::numeric_limits<std::size_t>::max(), "the parts to merge");
    const auto outputs = arguments.paths("output");
    if (outputs.empty()) throw InputError("expected -o and the file to write; see --help");
    const bool automatic = lower_case(arguments.text("exposure").value_or("")) == "auto";
    const double stops = automatic ? 0 : arguments.number("exposure", -limits::stops, limits::stops).value_or(0);
    const Tonemap tonemap = read_tonemap(arguments);
    const Precision precision = arguments.has("half") ? Precision::half : Precision::full;
    check_outputs(outputs, parts);

    const WarningSink warn = console.observer().warn;
    const Image whole = merge_parts(parts, warn);
    // The machine that gathers the parts may have no device, and linear formats need none.
    std::optional<Device> device;
    for (const auto& output : outputs) {
        if (is_linear(output_format(output))) {
            write_image(output, whole, precision, warn);
            continue;
        }
        if (!device) device.emplace(device_spec(arguments));
        write_output(*device, output, whole, {automatic ? measure_exposure(*device, whole).auto_stops : stops, tonemap},
                     precision, warn);
    }

    const Provenance made = read_provenance(whole).value();
    console.say(fmt::format("{}: {} samples ({}) from {} parts", to_utf8(outputs.front()), made.samples,
                            to_string(made.sample_ranges), parts.size()));
    console.report({{"width", whole.width},
                    {"height", whole.height},
                    {"samples", made.samples},
                    {"sample_ranges", to_string(made.sample_ranges)}});
    return ExitStatus::done;
}

}  // namespace

Command merge_command() {
    return {"merge",
            "PART... -o OUT [OPTION]...",
            "Join renders of separate sample ranges",
            {{"o,output", "FILE", "An .exr, .hdr, .pfm, .png or .jpg to write"},
             {"half", "", "Write 16-bit EXR"},
             {"exposure", "STOPS", "For PNG and JPEG: multiply by 2^STOPS, or auto", {"auto"}},
             {"tonemap", "CURVE", "For PNG and JPEG: neutral, agx, aces or clip", {"neutral", "agx", "aces", "clip"}},
             device_option()},
            run_merge};
}

}  // namespace ibl::cli
