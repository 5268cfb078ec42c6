#pragma once

#include <memory>

#include "scene/model.hpp"

namespace ibl {

/// A square of side 1 about the origin, which faces +Z and shows a texture upright.
std::shared_ptr<const Model> unit_rectangle();

}  // namespace ibl
