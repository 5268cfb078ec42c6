#pragma once

#include <span>
#include <string>
#include <vector>

#include "image/image.hpp"

/// A picture's light, sorted by its source: the layers `light.NAME`.
namespace ibl {

constexpr std::string_view map_group = "map";
constexpr std::string_view other_group = "other";

/// Empty if it is no such layer.
std::string light_group_of(const Layer& layer);

std::vector<std::string> light_groups_of(const Image& image);
std::vector<Layer*> light_layers_of(Image& image);

void add_dark_layer(const std::string& name, Image& image);

/// They start dark.
void add_light_layers(std::span<const std::string> groups, Image& image);
void remove_light_layers(Image& image);

/// Makes them add up to the picture, which rounding, a clamp or the denoiser may have changed without them.
void fit_light_layers(Image& image);

/// The same for any layers. Where all are dark, `rest` gets the light.
void fit_to_picture(std::span<Layer* const> layers, Layer& rest, const Image& image);

}  // namespace ibl
