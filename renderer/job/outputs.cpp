#include "job/outputs.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {

void check_outputs(const std::vector<std::filesystem::path>& outputs,
                   const std::vector<std::filesystem::path>& inputs) {
    for (const auto& output : outputs) {
        output_format(output);
        for (const auto& input : inputs) {
            std::error_code missing;
            if (!std::filesystem::equivalent(output, input, missing)) continue;
            throw InputError(
                fmt::format("{}: this output would replace the input {}", to_utf8(output), to_utf8(input)));
        }
    }
    for (const auto& output : outputs) check_writable(output);
}

std::filesystem::path partial_path(const std::filesystem::path& output) {
    return std::filesystem::path(output).replace_extension(".partial.exr");
}

void check_render_outputs(std::vector<std::filesystem::path> outputs,
                          const std::optional<std::filesystem::path>& checkpoint,
                          std::vector<std::filesystem::path> inputs, const Scene& scene) {
    outputs.push_back(partial_path(outputs.front()));
    for (const auto& output : outputs) {
        if (checkpoint && resolved(*checkpoint) == resolved(output)) {
            throw InputError(fmt::format("{}: this is both an output and the checkpoint", to_utf8(output)));
        }
    }
    inputs.insert(inputs.end(), scene.model_files.begin(), scene.model_files.end());
    inputs.push_back(scene.environment.file);
    check_outputs(outputs, inputs);
    if (checkpoint) check_writable(*checkpoint);
}

void save_interrupted(const std::filesystem::path& output, const Image& image, const WarningSink& warn) {
    write_image(partial_path(output), image, Precision::full, warn);
    throw Interrupted(fmt::format("interrupted; the samples so far are in {}", to_utf8(partial_path(output))));
}

std::optional<Image> read_backplate(const std::optional<std::filesystem::path>& file, const WarningSink& warn) {
    return file ? std::optional(read_image(*file, ImageContent::color, warn)) : std::nullopt;
}

void write_output(Device& device, const std::filesystem::path& path, const Image& image, DisplaySettings display,
                  Precision precision, const WarningSink& warn) {
    const ImageFormat format = output_format(path);
    if (is_linear(format)) {
        write_image(path, image, precision, warn);
        return;
    }
    display.over_black = format == ImageFormat::jpeg;
    write_image(path, to_display(device, image, display));
}

}  // namespace ibl
