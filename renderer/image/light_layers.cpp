#include "image/light_layers.hpp"

#include <cmath>

#include "core/parallel.hpp"

namespace ibl {
namespace {

constexpr std::string_view light_prefix = "light.";

}  // namespace

std::string light_group_of(const Layer& layer) {
    const bool is_light = layer.name.starts_with(light_prefix) && layer.channels.size() == 3;
    return is_light ? layer.name.substr(light_prefix.size()) : "";
}

std::vector<std::string> light_groups_of(const Image& image) {
    std::vector<std::string> groups(image.layers.size());
    std::ranges::transform(image.layers, groups.begin(), light_group_of);
    std::erase(groups, "");
    return groups;
}

std::vector<Layer*> light_layers_of(Image& image) {
    std::vector<Layer*> layers;
    for (Layer& layer : image.layers) {
        if (!light_group_of(layer).empty()) layers.push_back(&layer);
    }
    return layers;
}

void add_dark_layer(const std::string& name, Image& image) {
    image.layers.push_back({name, {name + ".R", name + ".G", name + ".B"}});
    image.layers.back().values.resize(image.rgb.size(), 0);
}

void add_light_layers(std::span<const std::string> groups, Image& image) {
    for (const std::string& group : groups) add_dark_layer(std::string(light_prefix) + group, image);
}

void remove_light_layers(Image& image) {
    std::erase_if(image.layers, [](const Layer& layer) { return !light_group_of(layer).empty(); });
}

void fit_light_layers(Image& image) {
    const std::vector<Layer*> layers = light_layers_of(image);
    const auto other =
        std::ranges::find(layers, other_group, [](const Layer* layer) { return light_group_of(*layer); });
    if (other != layers.end()) fit_to_picture(layers, **other, image);
}

void fit_to_picture(std::span<Layer* const> layers, Layer& rest, const Image& image) {
    parallel_for(image.rgb.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            double lacking = image.rgb[i];
            double size = 0;
            for (const Layer* layer : layers) {
                lacking -= layer->values[i];
                size += std::abs(layer->values[i]);
            }
            if (size == 0) {
                rest.values[i] = image.rgb[i];
                continue;
            }
            for (Layer* layer : layers) {
                float& value = layer->values[i];
                value = static_cast<float>(value + lacking * (std::abs(value) / size));
            }
        }
    });
}

}  // namespace ibl
