#include "scene/camera_matrices.hpp"

#include <cmath>

#include <glm/gtc/matrix_transform.hpp>

namespace ibl {
namespace {

/// In pixels: the focal length, or for an orthographic camera a unit of the scene.
double focal_pixels(const Camera& camera, const Film& film) {
    return film.height /
           (camera.type == Projection::orthographic ? camera.view_height : 2 * std::tan(glm::radians(camera.fov) / 2));
}

}  // namespace

glm::dmat4 camera_to_world(const Camera& camera) {
    const glm::dvec3 forward = glm::normalize(camera.target - camera.position);
    const glm::dvec3 right = glm::normalize(glm::cross(forward, camera.up));
    return {glm::dvec4(right, 0), glm::dvec4(glm::cross(right, forward), 0), glm::dvec4(-forward, 0),
            glm::dvec4(camera.position, 1)};
}

glm::dmat3 axes_of_orbit(const glm::dvec2& degrees) {
    const glm::dmat4 turned = glm::rotate(glm::dmat4(1), glm::radians(std::fmod(degrees.x, 360)), {0, 1, 0});
    return glm::rotate(turned, glm::radians(-degrees.y), {1, 0, 0});
}

CameraFacts describe_camera(const Camera& camera, const Film& film) {
    CameraFacts facts{.projection = std::string(projection_names[static_cast<std::size_t>(camera.type)])};
    const glm::dmat4 to_world = camera_to_world(camera);
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column)
            facts.to_world[row][column] = to_world[column][row] + 0.0;  // never -0
    }
    if (camera.type == Projection::panorama) return facts;
    const double focal = focal_pixels(camera, film);
    facts.intrinsics = {{{focal, 0, film.width / 2.0}, {0, focal, film.height / 2.0}, {0, 0, 1}}};
    return facts;
}

std::map<std::string, glm::mat4> exr_camera_attributes(const Camera& camera, const Film& film) {
    const glm::dmat4 to_camera = glm::scale(glm::dmat4(1), {1, 1, -1}) * glm::inverse(camera_to_world(camera));
    std::map<std::string, glm::mat4> matrices{{"worldToCamera", to_camera}};
    if (camera.type == Projection::panorama) return matrices;
    const glm::dvec4 divisor = camera.type == Projection::perspective ? glm::dvec4(0, 0, 1, 0) : glm::dvec4(0, 0, 0, 1);
    const double focal = focal_pixels(camera, film);
    // The third row keeps the matrix invertible: it gives the depth, or in perspective 1 - 1 / depth.
    const glm::dmat4 rows(glm::dvec4(focal / film.width, 0, 0, 0) + 0.5 * divisor,
                          glm::dvec4(0, -focal / film.height, 0, 0) + 0.5 * divisor, glm::dvec4(0, 0, 1, -divisor.z),
                          divisor);
    matrices["worldToNDC"] = glm::transpose(rows) * to_camera;
    return matrices;
}

}  // namespace ibl
