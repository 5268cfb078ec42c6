#pragma once

#include <vector>

#include "ibl/options.hpp"
#include "image/image.hpp"

/// A picture's light, sorted by its first scattering, and its catcher's shadow. The kernels make all four or none.
namespace ibl {

bool is_lobe_layer(const Layer& layer);

/// Those of the four that hold light.
std::vector<Layer*> lobe_layers_of(Image& image);

/// The light groups and the four, in the order of the film's rows.
std::vector<Layer*> summed_layers_of(Image& image);

/// They start dark, and the shadow has three channels like the others.
void add_lobe_layers(Image& image);

/// Makes them add up to the picture, if it has them all.
void fit_lobe_layers(Image& image);

/// Keeps those that were chosen, and gives the shadow its one channel.
void finish_lobe_layers(const RenderOptions& options, Image& image);

}  // namespace ibl
