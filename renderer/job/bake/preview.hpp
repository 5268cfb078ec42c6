#pragma once

#include "bake/baked_map.hpp"
#include "job/engine.hpp"

namespace ibl {

/// All that an engine lights with.
struct BakedLighting {
    const BakedMap& map;
    std::span<const BakedLevel> levels;
    const Image& split_sum;
};

/// A diffuse ball and metal ones of rising roughness, lit as an engine would, above the same path traced.
DisplayImage preview_of_bake(Engine& engine, LoadedMap& map, const Environment& environment,
                             const BakedLighting& lighting, const Observer& observer);

}  // namespace ibl
