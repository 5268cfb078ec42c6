#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ibl/observer.hpp"
#include "scene/model.hpp"

namespace ibl {

class Archive;

struct ModelOptions {
    std::string variant;                                 ///< whose materials it gets, if that is one of its variants
    std::vector<std::filesystem::path> allowed_folders;  ///< whose files it may name, besides those in its own
    /// Hears how many texels its images have by their headers, before any is decoded. It may throw.
    std::function<void(std::int64_t texels)> before_decoding;
    std::shared_ptr<const Archive> archive;  ///< if it lies in a zip, and so may name only the files in that
};

/// The bytes of a model or of a file that it names. Throws InputError.
std::string read_model_file(const std::filesystem::path& file, const ModelOptions& options);

// Each throws an InputError that names the file and the cause. Their meshes are as the file has them, except that every
// attribute is empty or as long as the positions; see `checked_model`.
Model read_gltf(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options = {});
Model read_obj(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options = {});
Model read_ply(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options = {});
/// FBX, Collada, 3MF or STL.
Model read_with_assimp(const std::filesystem::path& file, const WarningSink& warn, const ModelOptions& options = {});

/// Checks indices and values, and drops degenerate triangles. Throws an InputError that starts with `name`.
Model checked_model(Model model, const std::string& name);

/// Any of those files, ready to be added to a scene. While anybody holds a model and its files stay as they were,
/// with no new one arriving, this gives the same one again, with the same warnings.
std::shared_ptr<const Model> load_model(const std::filesystem::path& file, const WarningSink& warn,
                                        const ModelOptions& options = {});

}  // namespace ibl
