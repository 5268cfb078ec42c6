#pragma once

#include <vector>

#include "ibl/options.hpp"

/// A look is a set of overrides. The override `look` names one.
namespace ibl {

bool has_look(const std::vector<Override>& overrides);

/// The look's overrides come first, so that all others win. Throws InputError if no look has the name.
std::vector<Override> with_look_spelt_out(std::vector<Override> overrides);

}  // namespace ibl
