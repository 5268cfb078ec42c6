#pragma once

#include <cstddef>
#include <cstdint>

/// The largest inputs that are accepted. Each is checked before anything is allocated for it.
namespace ibl::limits {

constexpr int image_side = 65536;
constexpr std::int64_t image_pixels = std::int64_t{32768} * 16384;
constexpr int film_side = 65536;
constexpr std::int64_t film_pixels = std::int64_t{16384} * 16384;
constexpr int samples = 1 << 24;
constexpr double stops = 64;
constexpr int bounces = 1024;
constexpr std::int64_t objects = 16'000'000;
constexpr std::int64_t lights = 1'000;  ///< punctual ones, which every shaded point weighs
/// Stored ones: a mesh counts once, however often it is used.
constexpr std::int64_t triangles = 100'000'000;
/// Those that subdivision makes of one model, and that displacement makes in one scene.
constexpr std::int64_t made_triangles = 30'000'000;
constexpr std::int64_t texture_texels = 2'000'000'000;
/// What the Draco and meshopt streams of one file decode to, and what a zip expands to.
constexpr std::size_t unpacked_bytes = 4'000'000'000;
/// Further appearances of glTF nodes that have several parents.
constexpr std::size_t repeated_nodes = 1'000'000;
constexpr int group_depth = 100;
constexpr std::int64_t scene_file_bytes = 4'000'000'000;
/// Of a coordinate or a radius: its square still fits a float.
constexpr double largest_length = 1e12;
constexpr double smallest_length = 1e-12;
/// Of an emission or a map's intensity.
constexpr double largest_radiance = 1e15;

constexpr int panels = 64;

}  // namespace ibl::limits
