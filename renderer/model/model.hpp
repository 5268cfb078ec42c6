#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "ibl/observer.hpp"
#include "scene/model.hpp"

namespace ibl {

// Each throws an InputError that names the file and the cause. Their meshes are as the file has them, except that every
// attribute is empty or as long as the positions; see `checked_model`.
Model read_gltf(const std::filesystem::path& file, const WarningSink& warn, const std::string& variant = {});
Model read_obj(const std::filesystem::path& file, const WarningSink& warn);
Model read_ply(const std::filesystem::path& file, const WarningSink& warn);

/// Checks indices and values, and drops degenerate triangles. Throws an InputError that starts with `name`.
Model checked_model(Model model, const std::string& name);

/// Any of those files, ready to be added to a scene. While anybody holds a model and its files stay as they were, this
/// gives the same one again, with the same warnings. It has the materials of `variant`, if that is one of its variants.
std::shared_ptr<const Model> load_model(const std::filesystem::path& file, const WarningSink& warn,
                                        const std::string& variant = {});

}  // namespace ibl
