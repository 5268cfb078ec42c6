#pragma once

#include "ibl/batch.hpp"

namespace ibl {

/// A batch with more is refused.
constexpr std::size_t most_swept_jobs = 100'000;

/// One value of each variation.
struct Combination {
    std::vector<Override> overrides;
    std::string suffix;               ///< for the name of a file: `__roughness=0.5`
    std::vector<std::string> labels;  ///< for people
};

/// The last variation changes fastest. With none, one that is empty. `other_jobs` is how many each combination makes.
/// Throws InputError.
std::vector<Combination> combinations_of(const std::vector<Variation>& variations, std::size_t other_jobs);

}  // namespace ibl
