#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

namespace ibl {

/// In the order in which they are preferred, where one model comes in several.
enum class ModelFormat { glb, gltf, obj, ply, fbx, collada, three_mf, stl, zip };
constexpr auto model_extensions =
    std::to_array<std::string_view>({".glb", ".gltf", ".obj", ".ply", ".fbx", ".dae", ".3mf", ".stl", ".zip"});

/// By the extension, in any letter case.
std::optional<ModelFormat> model_format_of(const std::filesystem::path& file);

}  // namespace ibl
