#pragma once

#include <span>
#include <vector>

#include "image/image.hpp"

// NVIDIA's FLIP: how visible a difference is to someone who flips between two images, from 0 to 1 for each pixel.
//   Andersson, Nilsson, Akenine-Möller, Oskarsson, Åström and Fairchild, "FLIP: A Difference Evaluator for Alternating
//   Images", 2020.
//   Andersson, Nilsson, Shirley and Akenine-Möller, "Visualizing Errors in Rendered High Dynamic Range Images", 2021.
// The constants, and what happens at the borders, are those of the authors' flip-evaluator.
// Both images have the same size and are finite.

namespace ibl {

/// LDR-FLIP. It takes colours as a PNG stores them, not multiplied by alpha, and cuts them off at white.
std::vector<float> ldr_flip(const Image& image, const Image& golden);

/// The factors at which HDR-FLIP looks at an image with these luminances: about a stop apart, from the one that shows
/// its brightest pixel as nearly white to the one that shows its median so. None if it is black.
std::vector<float> flip_exposures(std::vector<float> luminances);

/// HDR-FLIP: the largest LDR-FLIP of the tone-mapped images at any of the exposures.
std::vector<float> hdr_flip(const Image& image, const Image& golden, std::span<const float> exposures);

}  // namespace ibl
