// The one list of the kinds of light. kernels/light/light.cl says what each must provide.
#pragma once
#include "shared/portable.h"
SHARED_BEGIN

/// Each has its functions' prefix, its number, and the feature that builds it. The map stands apart, since it has a
/// faster way (integrator/map_light.cl).
#define LOCAL_LIGHTS(LIGHT) LIGHT(area_light, LIGHT_AREA, AREA_LIGHTS) LIGHT(punctual, LIGHT_PUNCTUAL, PUNCTUAL_LIGHTS)

#define AS_LIGHT_KIND(name, kind, feature) kind,
enum { LIGHT_MAP, LOCAL_LIGHTS(AS_LIGHT_KIND) LIGHT_KINDS };

SHARED_END
