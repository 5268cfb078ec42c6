#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "inspect/harmonics.hpp"

namespace ibl {

/// The files of an earlier bake in `folder` that would be taken for parts of a new one, which writes `names`: its
/// deeper levels, and its files in the other format unless they hold the same `radiance`.
std::vector<std::filesystem::path> leftovers_of_bakes(const std::filesystem::path& folder,
                                                      const std::set<std::string>& names, const Harmonics& radiance);

}  // namespace ibl
