#include "job/output/outputs.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/layer_table.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/output/saving.hpp"
#include "job/shot/shot.hpp"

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

void check_is_for_screens(const std::filesystem::path& output, std::string_view what) {
    if (is_linear(output_format(output)))
        throw InputError(fmt::format("{}: {} must be a .png or a .jpg", to_utf8(output), what));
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

void warn_of_lost_layers(const RenderOptions& options, bool writes_exr, const WarningSink& warn) {
    if (!writes_exr && std::ranges::any_of(layer_table, [&](const LayerRow& row) { return row.is_chosen(options); }))
        warn("--layers has no effect, as no output is an EXR");
}

void require_finished(const Rendered& rendered, const std::filesystem::path& output, const WarningSink& warn) {
    if (!rendered.interrupted && rendered.denoiser_fault.empty()) return;
    const std::filesystem::path file = partial_path(output);
    Saving saving;
    saving.attempt(file, [&] { write_image(file, rendered.image, Precision::full, warn); });
    saving.rescue(rendered.image, file);
    saving.finish();
    if (rendered.interrupted)
        throw Interrupted(fmt::format("interrupted; the samples so far are in {}", to_utf8(file)));
    throw DeviceError(fmt::format("{}; the noisy picture is in {}", rendered.denoiser_fault, to_utf8(file)));
}

}  // namespace ibl
