#include "image/lobe_layers.hpp"

#include <algorithm>
#include <array>

#include "core/layer_table.hpp"
#include "image/light_layers.hpp"

namespace ibl {
namespace {

/// In the order of shared/film.h.
constexpr auto lobe_layer_names = std::to_array<std::string_view>({"diffuse", "specular", "emission", "shadow"});

}  // namespace

bool is_lobe_layer(const Layer& layer) { return std::ranges::count(lobe_layer_names, layer.name) > 0; }

std::vector<Layer*> lobe_layers_of(Image& image) {
    std::vector<Layer*> layers;
    for (Layer& layer : image.layers) {
        if (is_lobe_layer(layer) && layer.name != "shadow" && layer.channels.size() == 3) layers.push_back(&layer);
    }
    return layers;
}

std::vector<Layer*> summed_layers_of(Image& image) {
    std::vector<Layer*> layers = light_layers_of(image);
    for (Layer& layer : image.layers) {
        if (is_lobe_layer(layer)) layers.push_back(&layer);
    }
    return layers;
}

void add_lobe_layers(Image& image) {
    for (const std::string_view name : lobe_layer_names) add_dark_layer(std::string(name), image);
}

void fit_lobe_layers(Image& image) {
    if (const std::vector<Layer*> layers = lobe_layers_of(image); layers.size() == 3)
        fit_to_picture(layers, *layers.front(), image);
}

void finish_lobe_layers(const RenderOptions& options, Image& image) {
    std::erase_if(image.layers, [&](const Layer& layer) {
        return is_lobe_layer(layer) && !find_layer_row(layer.name)->is_chosen(options);
    });
    for (Layer& layer : image.layers) {
        if (layer.name != "shadow" || layer.channels.size() == 1) continue;
        BulkVector<float> shade(image.pixel_count());
        // A part's estimate may overshoot, so that the mean of all is right.
        for (std::size_t i = 0; i < shade.size(); ++i)
            shade[i] = options.range ? layer.values[3 * i] : std::clamp(layer.values[3 * i], 0.0F, 1.0F);
        layer = {"shadow", {"shadow"}, std::move(shade)};
    }
}

}  // namespace ibl
