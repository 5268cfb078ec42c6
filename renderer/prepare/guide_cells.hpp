#pragma once

#include <span>

#include "shared/guiding.h"

/// Lays out a guide's grid and cells by where the paths of the last round went, so neither depends on the scene's
/// units.
namespace ibl {

/// For kernel::Guiding, from the notes of a round that had none.
glm::vec4 grid_around(std::span<const unsigned> notes);

/// Makes about `wanted` cells with equally many of the notes, and at least one for each facing. Their parents are the
/// cells that `lesson` had. Returns how many there are.
unsigned cut_into_cells(std::span<const unsigned> notes, unsigned wanted, kernel::Lesson& lesson);

}  // namespace ibl
