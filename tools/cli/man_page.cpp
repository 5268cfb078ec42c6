#include <fmt/format.h>

#include "cli/manuals.hpp"
#include "core/version.hpp"

namespace ibl::cli {
namespace {

constexpr std::string_view man_description = R"(.SH DESCRIPTION
An offline ray tracer that lights spheres and models with an HDR environment map, on any OpenCL device.
A scene is a JSON file; a model (glTF, OBJ, PLY) or a map may stand for one.
With no command word, it renders.
Progress, warnings and errors go to standard error.
)";

constexpr std::string_view man_ending = R"(.SH EXIT STATUS
.TP
0
Done; the images agree.
.TP
1
The images differ; a job of a batch or a self-test failed.
.TP
2
Bad usage, or a file that cannot be read, understood or written.
.TP
3
No usable device, or the device failed.
.TP
130
Interrupted.
.SH ENVIRONMENT
.TP
.B IBL_DEVICE
The default for \-\-device.
.TP
.B IBL_CACHE_DIR
Where built kernels are kept, in place of the system's usual folder.
.TP
.B IBL_OIDN_LIBRARY
The library of Open Image Denoise, for \-\-denoise.
.SH FILES
These are under the prefix of the installation, such as /usr.
.TP
.I share/ibl\-render/scenes
Example scenes, and the JSON schema of the format.
.TP
.I share/ibl\-render/assets
Their maps and models.
.TP
.I share/doc/ibl\-render
The whole manual, from README.md.
.SH EXAMPLES
.nf
ibl\-render /usr/share/ibl\-render/scenes/glass.json \-\-samples 64 \-o glass.png
ibl\-render helmet.glb \-\-environment studio.exr \-o helmet.exr \-o helmet.jpg
ibl\-render batch scenes \-o renders \-\-golden goldens \-\-report report.html
.fi
)";

std::string roff_text(std::string_view text) {
    std::string escaped = "\\&";
    for (const char letter : text) {
        if (letter == '-' || letter == '`') escaped += '\\';
        escaped += letter == '\\' ? "\\e" : std::string(1, letter);
    }
    return escaped;
}

std::string roff_options(const std::vector<Option>& options) {
    std::string text;
    for (const Option& option : options) {
        const std::string letter = option.has_letter() ? fmt::format("-{}, ", option.name.front()) : "";
        text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff_text(letter + "--" + option.long_name()),
                            roff_text(option.value), roff_text(option.help));
    }
    return text;
}

}  // namespace

std::string man_page(const std::vector<Command>& commands, const std::vector<Option>& common) {
    std::string page = fmt::format(".TH IBL\\-RENDER 1 \"\" \"ibl\\-render {}\" \"User Commands\"\n", version());
    page += ".SH NAME\nibl\\-render \\- light spheres and models with an HDR environment map\n.SH SYNOPSIS\n";
    for (const Command& command : commands) {
        const std::string word = &command == &commands.front() ? "" : command.name;
        page += fmt::format(".B ibl\\-render {}\n{}\n.br\n", word, roff_text(command.usage));
    }
    page += fmt::format("{}.SH OPTIONS\n.SS Every command\n{}", man_description, roff_options(common));
    for (const Command& command : commands)
        page += fmt::format(".SS {}\n{}.\n{}", command.name, roff_text(command.summary), roff_options(command.options));
    return page.append(man_ending);
}

}  // namespace ibl::cli
