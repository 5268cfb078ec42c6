#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"

namespace ibl::cli {
namespace {

ExitStatus run_warm(const Arguments& arguments, Console& console) {
    arguments.files(0, 0, "no file");
    const Stopwatch watch;
    Renderer renderer = renderer_for(arguments);
    renderer.warm(console.observer());
    console.say(fmt::format("The kernels for {} are ready, after {:.1f} s.", renderer.device_name(), watch.seconds()));
    console.report({{"device", renderer.device_name()}, {"seconds", watch.seconds()}});
    return ExitStatus::done;
}

}  // namespace

Command warm_command() {
    return {"warm",
            "[OPTION]...",
            "Build the kernels now, so that no small job waits for them",
            {device_option()},
            run_warm};
}

}  // namespace ibl::cli
