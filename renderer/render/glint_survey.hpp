#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "ibl/picture.hpp"
#include "shared/settings.h"

namespace ibl {

using GlintCells = std::vector<kernel::GlintCell>;

/// Traces 2 ^ `path_bits` paths through each cell, and gives what each found. Empty if it was interrupted.
using GlintProbe =
    std::function<std::span<const glm::vec4>(std::span<const kernel::GlintCell> cells, unsigned path_bits)>;

/// A probe is asked for no more at once.
constexpr std::size_t most_glint_paths = 1 << 20;

enum class SurveyDepth { quick, thorough };

/// The cells of `region` that may hold a glint, in the picture's order. They are the same in any region, and depend on
/// neither the seed nor the samples. Nothing if it was interrupted.
std::optional<GlintCells> survey_glints(const kernel::Camera& camera, const PixelRegion& region, SurveyDepth depth,
                                        const GlintProbe& probe);

}  // namespace ibl
