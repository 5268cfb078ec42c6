#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"

namespace ibl::cli {
namespace {

ExitStatus run_selftest(const Arguments& arguments, Console& console) {
    arguments.files(0, 0, "no file");
    Renderer renderer = renderer_for(arguments);
    Json checks = Json::array();
    std::size_t failed = 0;
    renderer.selftest(
        [&](const SelftestResult& result) {
            console.say(fmt::format("{:5} {:50} error {:.1e}, allowed {:.0e}", result.passed() ? "ok" : "WRONG",
                                    result.name, result.error, result.tolerance));
            checks.push_back({{"name", result.name},
                              {"passed", result.passed()},
                              {"error", result.error},
                              {"tolerance", result.tolerance}});
            if (!result.passed()) ++failed;
        },
        console.observer().warn);

    const std::string name = renderer.device_name();
    const std::size_t passed = checks.size() - failed;
    console.say(fmt::format("{} passed, {} failed on {}", passed, failed, name));
    console.report({{"device", name}, {"passed", passed}, {"failed", failed}, {"checks", checks}});
    if (failed == 0) return ExitStatus::done;
    console.fail(fmt::format("{} computes wrong results; do not trust its renders", name));
    return ExitStatus::differs_or_failed;
}

}  // namespace

Command selftest_command() {
    return {"selftest", "[OPTION]...", "Prove that a device computes correct results", {device_option()}, run_selftest};
}

}  // namespace ibl::cli
