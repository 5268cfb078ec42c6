#pragma once

#include "job/engine.hpp"

namespace ibl {

/// A ball of each of the library's materials, in one labelled PNG or JPEG.
void write_material_sheet(Engine& engine, const std::filesystem::path& file, const Observer& observer);

}  // namespace ibl
