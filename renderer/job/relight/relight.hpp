#pragma once

#include <string>
#include <vector>

#include "job/engine.hpp"

namespace ibl {

/// See Renderer::relight.
std::vector<std::string> run_relight(Engine& engine, const std::filesystem::path& render,
                                     const std::vector<LightGain>& gains,
                                     const std::vector<std::filesystem::path>& outputs, const SaveOptions& options,
                                     const WarningSink& warn);

}  // namespace ibl
