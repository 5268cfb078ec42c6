#include "prepare/studios.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include <glm/common.hpp>

#include "core/hash.hpp"
#include "prepare/map.hpp"
#include "prepare/panels.hpp"

namespace ibl {
namespace {

/// A room whose radiance changes only with height, with dark cards before its walls and lights before those.
struct Studio {
    Color zenith;
    Color horizon;
    Color floor;
    double horizon_blur = 0;   ///< the sine of the elevation over which the walls pass into the floor
    std::vector<Panel> cards;  ///< their `radiance` is the share that they take
    std::vector<Panel> lights;
};

/// For a camera at an azimuth of about 30 degrees: a key to its left, a fill to its right and a box overhead.
std::vector<Panel> softboxes(float key, float fill, float top) {
    return {{{-15, 35}, {50, 45}, Color(key), 0.35},
            {{95, 15}, {30, 60}, Color(fill), 0.5},
            {{150, 75}, {55, 55}, Color(top), 0.5}};
}

/// They draw the edges of chrome and glass, which would otherwise vanish against a light background.
std::vector<Panel> edge_cards(float taken) {
    return {{{-85, 5}, {36, 90}, Color(taken), 0.3},
            {{140, 5}, {32, 90}, Color(taken), 0.3},
            {{48, 2}, {22, 36}, Color(taken), 0.5}};
}

Studio studio_of(Preset preset) {
    switch (preset) {
    case Preset::packshot:
        return {Color(0.3F), Color(0.4F), Color(0.68F), 0.12, edge_cards(0.9F), softboxes(4.4F, 1.4F, 1.9F)};
    case Preset::dark:
        return {Color(0),
                Color(0),
                Color(0),
                0.3,
                {},
                {{{-25, 40}, {40, 30}, Color(7), 0.3},
                 {{-100, 15}, {10, 70}, Color(9), 0.3},
                 {{145, 15}, {10, 70}, Color(9), 0.3}}};
    case Preset::overcast:  // as the CIE's sky, it is three times as bright overhead
        return {Color(1.3F, 1.32F, 1.38F), Color(0.43F, 0.44F, 0.46F), Color(0.26F, 0.25F, 0.23F), 0.03, {}, {}};
    case Preset::sunny:
        return {Color(0.1F, 0.19F, 0.42F),
                Color(0.42F, 0.5F, 0.6F),
                Color(0.27F, 0.25F, 0.21F),
                0.03,
                {},
                {{{-20, 45}, {0.53, 0.53}, Color(56000, 52000, 45000), 0, PanelShape::disc}}};
    default:
        return {Color(0.3F), Color(0.3F), Color(0.42F), 0.35, edge_cards(0.6F), softboxes(4, 1.7F, 1.6F)};
    }
}

}  // namespace

Image studio_map(Preset preset) {
    const Studio studio = studio_of(preset);
    const int width = std::min(width_for_panels(studio.lights), 2048);
    Image map = enlarge_map(constant_map(Color(0)), width, 0, 1);
    paint_panels(studio.cards, 0, map);
    for (int y = 0; y < map.height; ++y) {
        const double height = std::cos(std::numbers::pi * (y + 0.5) / map.height);
        const Color wall = glm::mix(studio.horizon, studio.zenith, std::max(height, 0.0));
        const Color level =
            glm::mix(studio.floor, wall, glm::smoothstep(-studio.horizon_blur, studio.horizon_blur, height));
        for (std::size_t i = std::size_t{3} * y * width; i < std::size_t{3} * (y + 1) * width; i += 3) {
            for (int c = 0; c < 3; ++c) map.rgb[i + c] = level[c] * std::max(1 - map.rgb[i + c], 0.0F);
        }
    }
    paint_panels(studio.lights, 0, map);
    return map;
}

std::string studio_hash(Preset preset) {
    const auto [zenith, horizon, floor, horizon_blur, cards, lights] = studio_of(preset);
    Hasher hasher;
    hasher.add("studio").add_each(zenith, horizon, floor, horizon_blur);
    add_panels(cards, hasher);
    add_panels(lights, hasher);
    return hasher.hex();
}

}  // namespace ibl
