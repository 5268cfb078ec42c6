#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ibl/export.hpp"
#include "ibl/observer.hpp"
#include "ibl/reports.hpp"

namespace ibl {

struct AnimationFacts {
    std::string name;
    double seconds = 0;
};

/// What a model file holds. The names are in the file's order.
struct ModelFacts {
    std::uint64_t triangles = 0;         ///< as they are shown: a mesh counts each time that it is used
    std::uint64_t stored_triangles = 0;  ///< a mesh counts once
    BoundingBox bounds;
    std::vector<std::string> materials;  ///< those that have a name, of any variant
    std::vector<std::string> variants;
    std::vector<std::string> cameras;
    std::vector<std::string> lights;
    std::vector<std::string> extensions;
    std::vector<std::string> warnings;
    std::vector<AnimationFacts> animations;
};

/// By its extension.
IBL_API bool is_model_file(const std::filesystem::path& file);

/// Reads a model as a render would, but needs no device. Throws InputError.
/// The model may name the files in `allowed_folders`, besides those in its own.
IBL_API ModelFacts inspect_model(const std::filesystem::path& file, const WarningSink& warn = {},
                                 const std::vector<std::filesystem::path>& allowed_folders = {});

/// What `ibl-render inspect --json` prints.
IBL_API std::string json_of(const ModelFacts& facts);

}  // namespace ibl
