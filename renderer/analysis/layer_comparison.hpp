#pragma once

#include <string>
#include <vector>

#include "analysis/layer_pair.hpp"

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

}  // namespace ibl
