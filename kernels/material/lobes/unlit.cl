// Shows its colour to every ray and scatters none, so it is in no list of lobes. It is not sampled as an area light.
#pragma once
#include "material/parameters.cl"

INLINE Mask is_unlit(Int kind) { return HAS_UNLIT ? kind == MATERIAL_UNLIT : NO_LANES; }

INLINE Vec3 unlit_radiance(const Material* material) { return material_color(material, PARAMETER_COLOR); }
