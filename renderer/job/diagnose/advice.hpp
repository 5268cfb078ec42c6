#pragma once

#include "ibl/diagnosis.hpp"
#include "job/diagnose/search.hpp"

namespace ibl {

/// Puts an explanation into words. `stops` is the exposure of our picture.
Diagnosis worded(const Explanation& found, const Scene& scene, double stops);

}  // namespace ibl
