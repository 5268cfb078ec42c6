#pragma once

#include <optional>

#include "prepare/area_lights.hpp"
#include "prepare/bright_part.hpp"
#include "prepare/punctual_lights.hpp"
#include "scene/scene.hpp"
#include "shared/caustics.h"
#include "shared/environment.h"

/// Whether a scene gains by photons, and from which lights.
namespace ibl {

/// Whether any object casts caustics, with bounces enough for them to show.
bool may_have_caustics(const Scene& scene, std::span<const std::uint32_t> shape_materials);

/// What the lights decide of the photons. Nothing if no light is worth any.
std::optional<kernel::Caustics> weigh_sources(const Scene& scene, const kernel::Environment& environment,
                                              const BrightPart& map, const PreparedAreaLights& area_lights,
                                              const PreparedPunctualLights& punctual);

/// Roughly the irradiance for a unit of their power. They are taken to be as far away as the camera.
double reach_of_area_lights(const Camera& camera);

}  // namespace ibl
