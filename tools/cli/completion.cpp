#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/manuals.hpp"

namespace ibl::cli {
namespace {

bool takes_path(const Option& option) {
    return option.value == "FILE" || option.value == "DIR" || option.value == "PATH";
}

std::vector<Option> joined(std::vector<Option> own, const std::vector<Option>& common) {
    own.insert(own.end(), common.begin(), common.end());
    return own;
}

std::vector<std::string> spellings(const Option& option) {
    std::vector<std::string> all{fmt::format("--{}", option.long_name())};
    if (option.has_letter()) all.push_back(fmt::format("-{}", option.name.front()));
    return all;
}

/// The arms of a shell's `case` on the command word. The first command comes last, for any other word.
template <class Arm>
std::string case_arms(const std::vector<Command>& commands, const std::vector<Option>& common, const Arm& arm) {
    std::string text;
    for (std::size_t i = 1; i <= commands.size(); ++i) {
        const Command& command = commands[i % commands.size()];
        text += fmt::format("    {})\n{}        ;;\n", i < commands.size() ? command.name : "*",
                            arm(joined(command.options, common)));
    }
    return text;
}

std::string command_words(const std::vector<Command>& commands) {
    std::string words;
    for (const Command& command : commands) words.append(words.empty() ? "" : " ").append(command.name);
    return words;
}

std::string bash_arm(const std::vector<Option>& options) {
    std::string values;
    std::vector<std::string> flags;
    for (const Option& option : options) {
        const std::vector<std::string> names = spellings(option);
        flags.insert(flags.end(), names.begin(), names.end());
        if (option.value.empty()) continue;
        const std::string offer =
            takes_path(option) ? "" : fmt::format("files= words='{}' ", fmt::join(option.suggestions, " "));
        values += fmt::format("        {}) {}flags= ;;\n", fmt::join(names, " | "), offer);
    }
    return fmt::format("        flags='{}'\n        case $previous in\n{}        esac\n", fmt::join(flags, " "),
                       values);
}

/// For the inside of single quotes and of the brackets of an `_arguments` rule.
std::string zsh_text(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (letter == '[' || letter == ']' || letter == ':') escaped += '\\';
        escaped += letter == '\'' ? R"('\'')" : std::string(1, letter);
    }
    return escaped;
}

std::string zsh_arm(const std::vector<Option>& options) {
    std::string rules;
    for (const Option& option : options) {
        std::string action = option.suggestions.empty() ? " " : fmt::format("({})", fmt::join(option.suggestions, " "));
        if (takes_path(option)) action = "_files";
        const std::string value = option.value.empty() ? "" : fmt::format(":{}:{}", zsh_text(option.value), action);
        for (const std::string& name : spellings(option)) {
            const std::string_view joins = !value.empty() && name.starts_with("--") ? "=" : "";
            rules += fmt::format("            '*{}{}[{}]{}'\n", name, joins, zsh_text(option.help), value);
        }
    }
    return fmt::format("        rules=(\n{}        )\n", rules);
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands, const std::vector<Option>& common) {
    return fmt::format(R"sh(_ibl_render() {{
    local word=$2 previous=$3 words= files=yes flags
    ((COMP_CWORD > 1)) || words='{}'
    # Bash makes three words of --name=value.
    [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    case ${{COMP_WORDS[1]}} in
{}    esac
    [[ -z $flags || $word != -* ]] || words=$flags files=
    mapfile -t COMPREPLY < <(compgen -W "$words" ${{files:+-f}} -- "$word")
}}
complete -o filenames -F _ibl_render ibl-render
)sh",
                       command_words(commands), case_arms(commands, common, bash_arm));
}

std::string zsh_completion(const std::vector<Command>& commands, const std::vector<Option>& common) {
    return fmt::format(R"sh(#compdef ibl-render
local -a rules
case $words[2] in
{}esac
_arguments $rules '1: :_alternative "commands:command:({})" "files:file:_files"' '*:file:_files'
)sh",
                       case_arms(commands, common, zsh_arm), command_words(commands));
}

}  // namespace ibl::cli
