// The list of lights. integrator/direct_light.cl and the tests walk it.
#pragma once
#include "light/lamp.cl"
#include "light/map.cl"

/// Each with the feature that builds it. The map stands apart, since it has a faster way (integrator/map_light.cl).
#define LOCAL_LIGHTS(LIGHT) LIGHT(lamp, HAS_LAMPS)
#define LIGHTS(LIGHT) LIGHT(map, true) LOCAL_LIGHTS(LIGHT)
