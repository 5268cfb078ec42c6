#include "scene/turntable.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace ibl {

void turn(Scene& scene, TurntablePart what, double degrees) {
    if (degrees == 0) return;
    Camera& camera = scene.camera;
    const glm::dmat4 about_target = glm::translate(
        glm::rotate(glm::translate(glm::dmat4(1), camera.target), glm::radians(degrees), {0, 1, 0}), -camera.target);
    switch (what) {
    case TurntablePart::objects:
        scene.pose = scene.pose ? about_target * *scene.pose : about_target;
        break;
    case TurntablePart::camera:
        camera.position = about_target * glm::dvec4(camera.position, 1);
        camera.up = about_target * glm::dvec4(camera.up, 0);
        break;
    case TurntablePart::environment:
        scene.environment.rotation += degrees;
        break;
    }
}

}  // namespace ibl
