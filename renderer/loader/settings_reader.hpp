#pragma once

#include "loader/value.hpp"
#include "scene/scene.hpp"

/// The sections that a scene has one of.
namespace ibl::loader {

Film read_film(const Value& value);
RenderSettings read_render_settings(const Value& value);
Environment read_environment(const Value& value);

}  // namespace ibl::loader
