#pragma once

#include "job/render/render.hpp"

namespace ibl {

/// See `Renderer::watch`.
[[noreturn]] void run_watch(Engine& engine, const std::filesystem::path& scene_file,
                            const std::vector<std::filesystem::path>& outputs, const JobOptions& given,
                            const Observer& observer, const WatchEvents& events);

}  // namespace ibl
