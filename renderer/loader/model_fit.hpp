#pragma once

#include <optional>

#include "loader/model_cache.hpp"

namespace ibl::loader {

/// What a mesh's `up` and `normalize` do to its model, before its own transform.
struct ModelFit {
    glm::dmat4 transform{1};
    double scale = 1;
};

/// A model that plays a clip is measured over all of it.
ModelFit fit_model(const ModelCache::Entry& entry, std::optional<UpAxis> up, bool normalizes);

}  // namespace ibl::loader
