#pragma once

#include "core/hash.hpp"
#include "scene/scene.hpp"

/// What release 1.0.0 hashed of a scene, byte for byte. Users' parts and checkpoints hold the result, so nothing here
/// may change: not an order, a type, or the values of an enum. What came later is in fingerprint.cpp.
namespace ibl {

Hasher first_hash(const Scene& scene);

/// Whether that covers a parameter's constant, in every material.
bool is_in_first_hash(Parameter parameter);

/// Whether it covers a parameter's constant and texture, in a material as its model has it.
bool is_in_first_hash_of_models(Parameter parameter);

}  // namespace ibl
