#pragma once

#include "job/batch/plan.hpp"

namespace ibl {

/// A file that a batch was given, or found in a folder that it was given.
struct BatchInput {
    std::filesystem::path file;
    std::string name;  ///< below that folder, without its extension
};

/// A folder gives its scenes, or else its models, or else its maps. Throws InputError if it has none.
std::vector<BatchInput> find_scenes(const BatchOptions& options, const WarningSink& warn);

/// Those of --environments.
std::vector<BatchInput> find_maps(const BatchOptions& options);

}  // namespace ibl
