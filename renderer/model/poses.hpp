#pragma once

#include <memory>

#include "scene/model.hpp"

namespace ibl {

/// While anybody holds the result, this gives the same one. Throws InputError.
std::shared_ptr<const Model> posed(const std::shared_ptr<const Model>& model, std::size_t clip, double seconds);

/// The outermost points that the model reaches during a clip, as a mesh that is not meant to be seen. Null if it shows
/// nothing at any time. Throws InputError.
std::shared_ptr<const Mesh> envelope_of(const std::shared_ptr<const Model>& model, std::size_t clip);

/// The largest product of one of its points with `direction`.
double reach_of(const Model& model, const glm::dvec3& direction);

}  // namespace ibl
