#include "loader/highlights.hpp"

#include <fmt/format.h>

#include "scene/picking.hpp"

namespace ibl::loader {

void aim_panels(std::span<const Highlight> highlights, const Scene& visible, Scene& scene, Document& document) {
    const Film& film = scene.film;
    for (const auto& [panel, point, node, key_path] : highlights) {
        const std::string where = fmt::format("the point {}, {}", point.x, point.y);
        if (point.x < 0 || point.y < 0 || point.x > film.width || point.y > film.height) {
            document.fail(node->place, key_path,
                          fmt::format("{} is outside the picture of {} x {}", where, film.width, film.height));
            continue;
        }
        const std::optional<PickedSurface> surface = pick_surface(visible, scene.camera, film, point);
        if (!surface) {
            document.fail(node->place, key_path,
                          where + " shows the background, which mirrors nothing; choose a point on an object");
            continue;
        }
        scene.environment.panels[panel].direction = surface->mirrored;
        document.note_direction(node, surface->mirrored);
    }
    document.throw_if_failed();
}

}  // namespace ibl::loader
