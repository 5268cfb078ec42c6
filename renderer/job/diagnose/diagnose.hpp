#pragma once

#include "ibl/diagnosis.hpp"
#include "job/engine.hpp"

namespace ibl {

Diagnosis run_diagnosis(Engine& engine, const std::filesystem::path& screenshot_file,
                        const std::filesystem::path& scene_file, const DiagnoseOptions& options,
                        const Observer& observer);

}  // namespace ibl
