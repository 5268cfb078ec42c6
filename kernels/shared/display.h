#pragma once
#include "shared/portable.h"
SHARED_BEGIN

enum { TONEMAP_NEUTRAL, TONEMAP_AGX, TONEMAP_ACES, TONEMAP_CLIP };

SHARED_END
