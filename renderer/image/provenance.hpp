#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "image/image.hpp"
#include "image/sample_range.hpp"

namespace ibl {

constexpr const char* scene_hash_attribute = "ibl:sceneHash";
constexpr const char* complete_hash_attribute = "ibl:completeSceneHash";

/// How a render was made. It is kept in the EXR header as text attributes named `ibl:...`.
struct Provenance {
    std::string version;
    std::string device;
    std::string integrator;
    std::uint32_t seed = 0;
    unsigned samples = 0;                    ///< for each pixel of this image
    std::vector<SampleRange> sample_ranges;  ///< which of the scene's samples those are
    unsigned scene_samples = 0;              ///< how many the scene asks for
    std::string scene_hash;
    std::string complete_scene_hash;  ///< empty before 1.2.0, and only then does `scene_hash` count
    std::string map_hash;
    bool denoised = false;
    bool has_photons = false;        ///< its caustics are `auto`, not `paths`
    std::optional<int> max_bounces;  ///< nothing before 1.2.0
    std::string mended;              ///< what this picture has that releases before 1.2.0 got wrong
};

/// The default of `render.max_bounces` before 1.2.0.
constexpr int earlier_default_bounces = 12;

/// A hash of all that went into a batch's output, by which --skip-existing knows it.
constexpr const char* recipe_attribute = "ibl:recipe";

/// Marks a picture whose alpha holds shadows.
constexpr const char* shadows_attribute = "ibl:shadowCatcher";

void record_provenance(const Provenance& provenance, Image& image);

/// Nothing if the image is not one of our renders.
std::optional<Provenance> read_provenance(const Image& image);

bool is_denoised(const Image& image);

/// False too for a file from before there were any.
bool has_photons(const Image& image);

}  // namespace ibl
