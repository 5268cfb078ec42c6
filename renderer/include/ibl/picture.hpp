#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ibl/export.hpp"
#include "ibl/observer.hpp"

namespace ibl {

struct CameraFacts;
struct RenderFacts;

struct PixelRegion {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
};

/// What a render holds beside colour and alpha. With `variance`, `compare` can tell noise from change.
struct LayerChoice {
    bool variance = false;
    bool albedo = false;
    bool normal = false;
    bool depth = false;
    bool id = false;
    bool lights = false;  ///< `light.NAME` for each light group
    bool roughness = false;
    bool metallic = false;
    bool position = false;
    bool mask = false;
    bool shadow = false;
    bool diffuse = false;
    bool specular = false;
    bool emission = false;
    bool flow = false;
};

/// Linear pixels in reading order, the top left one first. Copies share them, and they never change.
class IBL_API Picture {
public:
    /// Copies three values a pixel, and for `alpha` one or none. Throws InputError if their number is wrong.
    Picture(int width, int height, std::span<const float> rgb, std::span<const float> alpha = {});

    /// EXR, Radiance, PFM, TIFF, PNG or JPEG. Throws InputError.
    static Picture read(const std::filesystem::path& file, const WarningSink& warn = {});

    /// One of our EXRs as it was before it was saved: a region alone, and with its scene's exposure and tone curve.
    static Picture read_render(const std::filesystem::path& file, const WarningSink& warn = {});

    int width() const;
    int height() const;

    /// Three values a pixel, premultiplied by alpha.
    std::span<const float> rgb() const;

    /// Empty if a file had none, which counts as 1.
    std::span<const float> alpha() const;

    /// As many values a pixel as it has channels. The depth is `Z`. Empty if there is none.
    std::span<const float> layer(std::string_view name) const;

    /// The names of its light groups. Each has the layer `light.NAME`, with three values a pixel.
    std::vector<std::string> light_groups() const;

    /// Whether its render was stopped early. Pixels then have fewer samples, or none.
    bool was_cancelled() const;

    /// How its render went (ibl/reports.hpp). Null unless it comes straight from one.
    const RenderFacts* render_facts() const;

    /// Where it was seen from (ibl/reports.hpp). Nothing unless it comes from a render, or from an EXR that says.
    std::optional<CameraFacts> camera() const;

    /// Private to the library.
    struct Content;
    explicit Picture(std::shared_ptr<const Content> content);
    const Content& content() const { return *content_; }

private:
    std::shared_ptr<const Content> content_;
};

}  // namespace ibl
