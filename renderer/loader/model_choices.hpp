#pragma once

#include <optional>
#include <vector>

#include "loader/material_reader.hpp"
#include "scene/model.hpp"

/// The keys of a mesh that name something in its model. A name that matches nothing is a fault that lists those there
/// are.
namespace ibl::loader {

void check_variant(const Value& name, const Model& model);

/// By its name or its index; or the first, if only a `time` is given. Nothing where none is asked for, and for a model
/// that `objects.*` reached along with others that have it.
std::optional<std::size_t> choose_clip(const std::optional<Value>& choice, const std::optional<Value>& time,
                                       const Model& model);

/// By its name, its node's name or its index. It is sound, and placed by `above`.
std::optional<Model::Camera> choose_camera(const Value& choice, const Model& model, const glm::dmat4& above);

/// For each of a model's materials, what takes its place, if anything does.
using Replacements = std::vector<std::optional<Material>>;

/// A model's volume has no effect unless light can enter it. Edits may change that, so this comes after them.
Material without_idle_volume(Material material);

void apply_edits(const Value& edits, const Model& model, MaterialReader& reader, Replacements& replacements);

}  // namespace ibl::loader
