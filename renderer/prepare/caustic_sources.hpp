#pragma once

#include "prepare/area_lights.hpp"
#include "prepare/bright_part.hpp"
#include "prepare/punctual_lights.hpp"
#include "scene/scene.hpp"

/// Whether a scene gains by photons, and from which lights.
namespace ibl {

/// Whether it is smooth or glossy enough to throw a light's image somewhere.
bool casts_caustics(const Material& material);

/// Whether any object is such, with bounces enough for it to show.
bool may_have_caustics(const Scene& scene, std::span<const std::uint32_t> shape_materials);

struct CausticSources {
    bool worthwhile = false;
    float map_probability = 0;  ///< of a photon's coming from the map
    float area_light_probability = 0;
    float punctual_probability = 0;
    float typical_light = 0;  ///< the radiance of white under those lights
};

CausticSources weigh_sources(const Scene& scene, const BrightPart& map, const PreparedAreaLights& lamps,
                             const PreparedPunctualLights& punctual);

}  // namespace ibl
