#pragma once

#include <string>
#include <vector>

#include "compare/layers/layer_pair.hpp"

namespace ibl {

struct LayerVerdict {
    std::string name;
    bool agree = true;
    PixelTally changed;
};

struct LayerVerdicts {
    std::vector<LayerVerdict> layers;
    ChangeMarks marks;  ///< of all the layers; empty if there is none
};

/// Compares the layers that both have, but for those that describe noise. The images have one size.
/// docs/comparing-layers.md gives the method.
LayerVerdicts compare_layers(const ImagePair& pair, const CompareOptions& options);

/// A layer of the golden that the image lacks, wholly or in part.
struct MissingLayer {
    std::string name;
    std::vector<std::string> channels;  ///< those that are missing; empty if all are
};

/// None if the image's format has no layers. Those that describe noise do not count.
std::vector<MissingLayer> find_missing_layers(const ImagePair& pair, const CompareOptions& options);

}  // namespace ibl
