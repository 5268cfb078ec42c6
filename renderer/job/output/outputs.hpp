#pragma once

#include <filesystem>
#include <vector>

#include "image/image_file.hpp"
#include "scene/scene.hpp"

namespace ibl {

struct Rendered;

/// Refuses an output of no known format, one that is also an input, and one that cannot be written. Called before
/// rendering, so that no render is lost to any of them.
void check_outputs(const std::vector<std::filesystem::path>& outputs, const std::vector<std::filesystem::path>& inputs);

/// Refuses an output that is no PNG or JPEG. `what` completes "... must be a .png or a .jpg".
void check_is_for_screens(const std::filesystem::path& output, std::string_view what);

/// Where the samples of an interrupted render go: never under the name of a finished one.
std::filesystem::path partial_path(const std::filesystem::path& output);

/// `check_outputs` for all that a render of `scene` reads and may write.
void check_render_outputs(std::vector<std::filesystem::path> outputs,
                          const std::optional<std::filesystem::path>& checkpoint,
                          std::vector<std::filesystem::path> inputs, const Scene& scene);

/// Only an EXR holds layers.
void warn_of_lost_layers(const RenderOptions& options, bool writes_exr, const WarningSink& warn);

/// A render that was interrupted or could not be denoised is written to the partial path of `output`, or else rescued.
/// Then this throws.
void require_finished(const Rendered& rendered, const std::filesystem::path& output, const WarningSink& warn);

}  // namespace ibl
