#include <algorithm>
#include <new>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/manuals.hpp"
#include "core/memory.hpp"
#include "core/platform.hpp"
#include "core/version.hpp"
#include "device/build_helper.hpp"
#include "ibl/devices.hpp"
#include "ibl/error.hpp"

namespace ibl::cli {
namespace {

/// The first needs no command word.
std::vector<Command> all_commands() {
    return {render_command(),  view_command(),     batch_command(), compare_command(), diagnose_command(),
            merge_command(),   relight_command(),  bake_command(),  inspect_command(), materials_command(),
            devices_command(), selftest_command(), warm_command()};
}

std::vector<Option> common_options() {
    return {
        {"json", "", "Print one JSON document on standard output"},
        {"q,quiet", "", "Print only warnings and errors"},
        {"generate", "WHAT", "Print the man page or a shell's completion: man, bash or zsh", {"man", "bash", "zsh"}},
        {"version", "", "Print the version"},
        {"h,help", "", "Print this help"}};
}

constexpr const char* introduction = R"(Lights spheres and models with an HDR environment map.

Examples:
  ibl-render chair.glb --look packshot -o chair.png
  ibl-render chair.glb --environment sunset.hdr --ground shadow --denoise -o chair.jpg
  ibl-render batch models --look packshot --format jpg -o catalogue

SCENE is a scene (.json), a model (.gltf, .glb, .obj, .ply, .fbx, .dae, .stl, .3mf, or a .zip of one),
or a map (.exr, .hdr, .pfm, .tif, .png, .jpg).
)";

std::string help_for(const Command& command, const std::vector<Command>& commands) {
    if (command.name != commands.front().name)
        return help_text(command.name + " " + command.usage, command.summary, command.options);
    std::string help = help_text(command.usage, introduction, command.options);
    help += "\nCommands, each with its own --help:\n";
    for (const Command& other : commands) help += fmt::format("  {:10}{}\n", other.name, other.summary);
    return help;
}

/// What the options ask to be told about the program, if they do.
std::optional<std::string> self_description(const Arguments& arguments, const Command& command,
                                            const std::vector<Command>& commands) {
    if (arguments.has("help")) return help_for(command, commands);
    if (arguments.has("version")) return fmt::format("ibl-render {}\n", version());
    const std::optional<std::string> kind = arguments.choice("generate", {"man", "bash", "zsh"});
    if (!kind) return std::nullopt;
    if (kind == "man") return man_page(commands, common_options());
    return kind == "bash" ? bash_completion(commands, common_options()) : zsh_completion(commands, common_options());
}

ExitStatus dispatch(const std::vector<std::string>& all_words, Console& console) {
    std::vector<std::string> words = all_words;
    if (!words.empty() && words.front() == build_helper_word) {
        help_to_build(std::span(words).subspan(1));
        return ExitStatus::done;
    }
    // Known this early, so that even a usage error is reported in the form asked for.
    console.configure(false, std::ranges::find(words, "--json") != words.end());
    const std::vector<Command> commands = all_commands();
    Command command = commands.front();
    if (const auto named = std::ranges::find(commands, words.empty() ? "" : words.front(), &Command::name);
        named != commands.end()) {
        command = *named;
        words.erase(words.begin());
    }
    std::ranges::copy(common_options(), std::back_inserter(command.options));
    const Arguments arguments(command.options, words);
    if (const auto text = self_description(arguments, command, commands)) {
        console.report({{"version", version()}, {"text", *text}});
        console.show(*text);
        return ExitStatus::done;
    }
    console.configure(arguments.has("quiet"), arguments.has("json"));
    tune_drivers();
    allow_build_helpers();
    console.survive_driver_crashes(all_words, static_cast<int>(ExitStatus::device_failed));
    return command.run(arguments, console);
}

ExitStatus run_command(const std::vector<std::string>& words, Console& console) {
    try {
        return dispatch(words, console);
    } catch (const Interrupted& error) {
        console.fail(error.what());
        return ExitStatus::interrupted;
    } catch (const DeviceError& error) {
        console.fail(error.what());
        return ExitStatus::device_failed;
    } catch (const std::bad_alloc&) {
        console.fail(not_enough_memory("this job"));
    } catch (const std::exception& error) {
        console.fail(error.what());
    }
    return ExitStatus::bad_input;
}

ExitStatus run_program(const std::vector<std::string>& words) {
    platform::reserve_standard_streams();
    platform::handle_interrupts();
    spare_address_space();
    Console console;
    const ExitStatus status = run_command(words, console);
    if (!console.output_fault()) return status;
    console.complain("standard output cannot be written: " + console.output_fault().message());
    return std::max(status, ExitStatus::bad_input);
}

}  // namespace
}  // namespace ibl::cli

int main(int argc, char** argv) {
    return static_cast<int>(ibl::cli::run_program(ibl::platform::utf8_arguments(argc, argv)));
}
