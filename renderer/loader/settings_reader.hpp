#pragma once

#include "loader/value.hpp"
#include "scene/scene.hpp"

/// The sections that a scene has one of.
namespace ibl::loader {

/// `chooses_curve`: the tone curve is left to the materials.
Film read_film(const Value& value, bool& chooses_curve);
RenderSettings read_render_settings(const Value& value);

}  // namespace ibl::loader
