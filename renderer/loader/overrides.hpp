#pragma once

#include "loader/document.hpp"
#include "loader/scene_loader.hpp"

namespace ibl::loader {

/// Edits the document's tree. An override that matches nothing is noted as a fault.
void apply_override(Document& document, const Override& change);

}  // namespace ibl::loader
