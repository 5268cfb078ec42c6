#pragma once

#include <optional>

#include "scene/scene.hpp"

namespace ibl {

struct PickedSurface {
    Object object;
    std::uint32_t model_material = 0;  ///< as in MeshInstance
    glm::dvec3 position{0};
    glm::dvec2 mirrored{0};  ///< the azimuth and the elevation from which it mirrors light into the camera
};

/// What the camera sees at a point of the film, in pixels from the top left corner. It knows nothing of holes and
/// normal maps. Nothing if there is only the background, or a shadow catcher that shows it.
std::optional<PickedSurface> pick_surface(const Scene& objects, const Camera& camera, const Film& film,
                                          const glm::dvec2& point);

}  // namespace ibl
