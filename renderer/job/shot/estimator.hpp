#pragma once

#include "job/shot/shot.hpp"

namespace ibl {

/// The one place that says which estimator a render asks for. The stage then traces photons only if they gain anything.
Estimator choose_estimator(const Shot& shot, const RenderOptions& options, const WarningSink& warn);

}  // namespace ibl
