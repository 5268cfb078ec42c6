#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/render_options.hpp"

namespace ibl::cli {
namespace {

ExitStatus run_materials(const Arguments& arguments, Console& console) {
    arguments.files(0, 0, "no file");
    if (const auto sheet = arguments.path("sheet")) renderer_for(arguments).material_sheet(*sheet, console.observer());
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    std::string text;
    std::string family;
    for (const MaterialPreset& preset : material_presets()) {
        list.push_back({{"name", preset.name}, {"family", preset.family}, {"source", preset.source}});
        if (preset.family != family) text += fmt::format("{}{:<8}", text.empty() ? "" : "\n", family = preset.family);
        text += " " + preset.name;
    }
    if (!console.wants_json()) console.show(text + "\n");
    console.report({{"materials", list}});
    return ExitStatus::done;
}

}  // namespace

Command materials_command() {
    return {"materials",
            "[OPTION]...",
            "List the library of materials",
            {{"sheet", "FILE", "Render a ball of each into this PNG or JPEG"}, device_option()},
            run_materials};
}

}  // namespace ibl::cli
