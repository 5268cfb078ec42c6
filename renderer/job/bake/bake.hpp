#pragma once

#include "ibl/bake.hpp"
#include "job/engine.hpp"

namespace ibl {

BakeReport run_bake(Engine& engine, const BakeOptions& options, const Observer& observer);

}  // namespace ibl
