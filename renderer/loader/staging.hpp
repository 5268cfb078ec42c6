#pragma once

#include "loader/camera_reader.hpp"
#include "loader/subject.hpp"

/// What is placed by where the objects are.
namespace ibl::loader {

enum class Floor { none, shadow, floor };
constexpr auto floor_names = std::to_array<std::string_view>({"none", "shadow", "floor"});

void stage_objects(Scene& scene, Subject& subject, const Aim& aim, Floor floor);

}  // namespace ibl::loader
