#pragma once

#include <filesystem>
#include <string>

#include "job/shot/shot.hpp"

/// How --skip-existing knows that a file is what a job would write.
namespace ibl {

/// A hash of the scene, its assets, every option, the device and the program's version. A backplate's pixels are left
/// to the caller.
std::string recipe_of(const Shot& shot, JobOptions options, const DeviceInfo& device);

/// An EXR says so in its header. The other formats have no place for it, so the cache remembers them by their content.
void remember_recipe(const std::filesystem::path& output, const std::string& recipe, const std::string& blank);

/// The picture, if `output` is whole and was made by `recipe`.
std::optional<Image> read_if_made_by(const std::filesystem::path& output, const std::string& recipe);

}  // namespace ibl
