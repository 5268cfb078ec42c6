#pragma once

#include "job/output/image_writer.hpp"
#include "job/view/wish.hpp"

/// From a render to what the page shows of it. None of this traces a ray.
namespace ibl::view {

/// `picture`, `alpha`, the layers of a render, and `light.NAME` for each group.
std::vector<std::string> layers_to_show(std::span<const std::string> groups);

/// Asks for what showing a layer needs, and no more.
RenderOptions options_for_layer(RenderOptions options, const Wish& wish, bool can_denoise);

/// Nothing if the render lacks that layer.
std::optional<DisplayImage> show(Engine& engine, const ImageWriter& writer, const Image& render, const Film& film,
                                 const Wish& wish);

/// The layer's values at a point that runs from 0 to 1 across the picture.
Json values_at(const Image& render, const Wish& wish, const glm::dvec2& point);

}  // namespace ibl::view
