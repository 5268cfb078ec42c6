#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"
#include "cli/view_server.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"

namespace ibl::cli {
namespace {

/// The words that render the scene with the options that `view` was given.
std::vector<std::string> render_words(const std::filesystem::path& scene, const Arguments& arguments) {
    std::vector<std::string> words{"ibl-render", to_utf8(scene)};
    const std::vector<Option> options = options_of({device_option()}, job_table());
    for (const Arguments::Given& given : arguments.in_order()) {
        const auto option = std::ranges::find(options, given.name, &Option::long_name);
        if (option != options.end())
            words.push_back("--" + given.name + (option->value.empty() ? "" : "=" + given.value));
    }
    return words;
}

ExitStatus run_view(const Arguments& arguments, Console& console) {
    const std::filesystem::path scene = arguments.files(1, 1, "one scene, model or map").front();
    const Observer observer = console.observer();
    const auto port = static_cast<int>(arguments.integer("port", 0, 65535).value_or(0));
    Renderer renderer = renderer_for(arguments);
    Viewport viewport(renderer,
                      {scene, read_options(job_table(), arguments), arguments.paths("output"), arguments.paths("maps"),
                       render_words(scene, arguments)},
                      observer.warn);
    const ViewServer server(viewport, port);
    console.report_event({{"url", server.address()}});
    if (!console.wants_json()) console.show(fmt::format("The viewer is at {} and Ctrl-C ends it.\n", server.address()));
    if (!arguments.has("no-browser")) platform::open_in_browser(server.address());
    viewport.run(observer);
    throw Interrupted("the viewer was ended");
}

}  // namespace

Command view_command() {
    return {"view", "SCENE [OPTION]...", "Orbit, light and edit a scene in a browser",
            options_of({{"port", "N", "Listen on this port of 127.0.0.1 (default: a free one)"},
                        {"no-browser", "", "Only print the address"},
                        {"maps", "FILE|DIR", "Offer these maps beside the presets; may be given several times"},
                        {"o,output", "FILE", "Where the page may render to, beside new files next to SCENE"},
                        device_option()},
                       job_table()),
            run_view};
}

}  // namespace ibl::cli
