#pragma once

#include "ibl/options.hpp"
#include "render/first_surfaces.hpp"

namespace ibl {

bool wants_surfaces(const RenderOptions& options);

/// Those that the options ask for. The header gets the names of the numbered objects and materials.
void add_surface_layers(const FirstSurfaces& seen, const RenderOptions& options, const Scene& scene, const Stage& stage,
                        Image& image);

}  // namespace ibl
