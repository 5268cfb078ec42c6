#pragma once

#include <string_view>

#include "model/gltf/object.hpp"

/// Which extensions we know, and the types of the properties that we read of them.
namespace ibl::gltf {

enum class Support {
    none,
    by_fallback,  ///< it offers another form of something that the file also has, unless it is required
    full,         ///< it is read, or cannot change a picture
};

Support support_of(std::string_view extension);

// Extensions are kept as untyped values, which no longer know their place. So each of these fails for a property of the
// wrong type while the JSON is read.
void check_root_extensions(const JsonObject& root);
void check_node_extensions(const JsonObject& node);
void check_primitive_extensions(const JsonObject& primitive);
void check_material_extensions(const JsonObject& material);
void check_texture_extensions(const JsonObject& texture);
void check_texture_use_extensions(const JsonObject& use);

}  // namespace ibl::gltf
