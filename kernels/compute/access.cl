// How the ITEMS work-items of a group read memory together.
#pragma once
#include "math/lanes.cl"

#if LANES == 1
#define load_lanes(from) (*(from))
#define store_lanes(value, to) (*(to) = (value))
#else
#define load_lanes(from) WIDE(vload)(0, from)
#define store_lanes(value, to) WIDE(vstore)(value, 0, to)
#endif

/// Which of ITEMS * `steps` things a work-item takes at a step. A CPU runs work-items one after another, so each takes
/// a contiguous run. A GPU runs them together, so neighbours take neighbours and their reads coalesce.
INLINE uint share(uint item, uint step, uint steps) { return CONTIGUOUS ? item * steps + step : step * ITEMS + item; }
