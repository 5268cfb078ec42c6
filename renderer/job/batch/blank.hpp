#pragma once

#include <string>

#include "job/shot/shot.hpp"

namespace ibl {

constexpr const char* blank_attribute = "ibl:blank";

/// For JobResult::blank. The engine has just rendered `image` of `scene`.
std::string blankness_of(Engine& engine, const Scene& scene, const Image& image);

}  // namespace ibl
