#include "job/view/showing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/exponential.hpp>
#include <glm/trigonometric.hpp>

#include "core/layer_table.hpp"
#include "image/light_layers.hpp"
#include "post/white_balance.hpp"

namespace ibl::view {
namespace {

constexpr std::string_view light_prefix = "light.";

bool shows_light(const Wish& wish) { return wish.layer == "picture" || wish.layer.starts_with(light_prefix); }

/// The picture with the wish's gains, or that of the one group that it shows.
Image mixed(const Image& render, const Wish& wish) {
    Image image{.width = render.width,
                .height = render.height,
                .rgb = render.rgb,
                .alpha = render.alpha,
                .attributes = render.attributes};
    if (wish.gains.empty() && wish.layer == "picture") return image;
    const glm::dvec3 light_before = sum_of_light(image);
    for (const Layer& layer : render.layers) {
        const std::string group = light_group_of(layer);
        const double gain = wish.gains.contains(group) ? wish.gains.at(group) : 1;
        const auto change = static_cast<float>((wish.layer == "picture" || wish.layer == layer.name ? gain : 0) - 1);
        if (group.empty() || change == 0) continue;
        for (std::size_t i = 0; i < image.rgb.size(); ++i)
            image.rgb[i] = std::max(image.rgb[i] + change * layer.values[i], 0.0F);
    }
    if (wish.layer == "picture") follow_change_of_light(light_before, image);
    return image;
}

/// Empty if the render lacks it.
std::span<const float> values_of_layer(const Image& render, const std::string& name) {
    if (name == "alpha") return render.alpha;
    const LayerRow* row = find_layer_row(name);
    const Layer* layer = row != nullptr ? render.find_layer(row->stored_name) : nullptr;
    return layer != nullptr ? std::span(layer->values) : std::span<const float>();
}

Color color_of_number(float number) {
    const auto hue = static_cast<float>(2 * std::numbers::pi * std::numbers::phi * number);
    return number > 0 ? 0.6F + 0.35F * glm::cos(hue + Color(0, 2.1F, 4.2F)) : Color(0);
}

/// As a screen's values.
Color color_of_data(const std::string& name, std::span<const float> values, float nearest) {
    if (name == "alpha" || name == "mask" || name == "roughness" || name == "metallic") return Color(values[0]);
    if (name == "depth") return Color(values[0] > 0 ? std::pow(nearest / values[0], 2.0F) : 0);
    if (values.size() == 1) return color_of_number(values[0]);
    const Color own(values[0], values[1], values[2]);
    if (name == "normal") return own == Color(0) ? own : 0.5F + 0.5F * own;
    const Color light = name == "variance" ? 4.0F * glm::sqrt(own) : own;
    return {linear_to_srgb(light.r), linear_to_srgb(light.g), linear_to_srgb(light.b)};
}

DisplayImage show_data(const Image& render, const std::string& name, std::span<const float> values) {
    float nearest = std::numeric_limits<float>::max();
    for (const float value : values) nearest = value > 0 ? std::min(nearest, value) : nearest;
    const std::size_t channels = values.size() / render.pixel_count();
    DisplayImage shown{.width = render.width, .height = render.height};
    shown.rgba.resize(4 * render.pixel_count(), 255);
    for (std::size_t pixel = 0; pixel < render.pixel_count(); ++pixel) {
        const Color color =
            glm::clamp(color_of_data(name, values.subspan(pixel * channels, channels), nearest), 0.0F, 1.0F);
        for (int c = 0; c < 3; ++c) shown.rgba[4 * pixel + c] = static_cast<std::uint8_t>(std::lround(255 * color[c]));
    }
    return shown;
}

}  // namespace

std::vector<std::string> layers_to_show(std::span<const std::string> groups) {
    std::vector<std::string> names{"picture", "alpha"};
    for (const LayerRow& row : layer_table) {
        if (row.name != "lights" && row.name != "flow" && row.name != "position" && row.source != LayerSource::lobes)
            names.emplace_back(row.name);
    }
    for (const std::string& group : groups) names.push_back(std::string(light_prefix) + group);
    return names;
}

RenderOptions options_for_layer(RenderOptions options, const Wish& wish, bool can_denoise) {
    if (const LayerRow* row = find_layer_row(wish.layer); row != nullptr && row->name != "lights")
        row->flag(options) = true;
    options.denoise = can_denoise && wish.denoises && shows_light(wish);
    return options;
}

std::optional<DisplayImage> show(Engine& engine, const ImageWriter& writer, const Image& render, const Film& film,
                                 const Wish& wish) {
    if (!shows_light(wish)) {
        const std::span<const float> values = values_of_layer(render, wish.layer);
        return values.empty() ? std::nullopt : std::optional(show_data(render, wish.layer, values));
    }
    const Image image = mixed(render, wish);
    return to_display(engine.device(), image, writer.settings_for(image, film));
}

Json values_at(const Image& render, const Wish& wish, const glm::dvec2& point) {
    const glm::dvec2 size(render.width, render.height);
    const glm::ivec2 place = glm::clamp(point * size, glm::dvec2(0), size - 1.0);
    const std::size_t pixel = static_cast<std::size_t>(place.y) * render.width + place.x;
    const auto own = [&](std::span<const float> values) {
        const std::size_t channels = values.size() / render.pixel_count();
        return BulkVector<float>(values.data() + pixel * channels, values.data() + (pixel + 1) * channels);
    };
    if (!shows_light(wish)) return {{"values", own(values_of_layer(render, wish.layer))}};
    Image one{.width = 1, .height = 1, .rgb = own(render.rgb)};
    for (const Layer& layer : render.layers) one.layers.push_back({layer.name, layer.channels, own(layer.values)});
    BulkVector<float> values = mixed(one, wish).rgb;
    values.push_back(render.opacity(pixel));
    return {{"values", values}};
}

}  // namespace ibl::view
