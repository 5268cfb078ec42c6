#include "prepare/view.hpp"

#include <cmath>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "scene/background.hpp"
#include "scene/camera_matrices.hpp"
#include "scene/material_traits.hpp"

namespace ibl {

kernel::Camera prepare_camera(const Camera& camera, const Film& film, const glm::dvec3& origin) {
    const glm::dmat3 axes = camera_to_world(camera);
    kernel::Camera prepared{
        .position = {camera.position - origin, 1},
        .right = {axes[0], camera.pixel_aspect - 1},
        .up = {axes[1], 0},
        .forward = {-axes[2], 0},
        .projection = kernel::PROJECTION_PERSPECTIVE,
        .width = static_cast<unsigned>(film.width),
        .height = static_cast<unsigned>(film.height),
        .pixel_size = static_cast<float>(2 * std::tan(glm::radians(camera.fov) / 2) / film.height),
        .aperture = camera.type == Projection::panorama ? 0 : static_cast<float>(camera.aperture),
        .focus_distance =
            static_cast<float>(camera.focus_distance.value_or(glm::distance(camera.position, camera.target))),
        .shift = {static_cast<float>(camera.shift.x), static_cast<float>(camera.shift.y)},
    };
    if (camera.type == Projection::panorama) prepared.projection = kernel::PROJECTION_PANORAMA;
    if (camera.type == Projection::orthographic) {
        prepared.projection = kernel::PROJECTION_ORTHOGRAPHIC;
        prepared.pixel_size = static_cast<float>(camera.view_height / film.height);
    }
    return prepared;
}

kernel::Environment prepare_environment(const Environment& environment) {
    const double turns =
        std::fmod(environment.rotation, 360) / 360 + (environment.layout == MapLayout::mitsuba ? -0.25 : 0);
    return {.u_shift = static_cast<float>(turns - std::floor(turns)),
            .intensity = static_cast<float>(environment.intensity),
            .visible = environment.visible ? 1 : 0,
            .shift_cosine = static_cast<float>(std::cos(glm::radians(360 * turns))),
            .shift_sine = static_cast<float>(std::sin(glm::radians(360 * turns)))};
}

void place_surroundings(const Scene& scene, const glm::dvec3& origin, double mean_of_map, kernel::Settings& settings) {
    if (const std::optional<Dome>& ground = scene.environment.ground) {
        settings.dome = {glm::dvec3(0, ground->height, 0) - origin, ground->radius};
        settings.floor_level = static_cast<float>(-origin.y);
    }
    const double angle = scene.film.background_angle;
    settings.backdrop_cosine = angle < 180 ? static_cast<float>(std::cos(glm::radians(angle))) : -2;
    if (!backdrop_gives_light(scene)) return;
    // An automatic exposure is not known yet. It will be near the one that shows the map's mean as white.
    const double white =
        scene.film.exposure ? std::exp2(-*scene.film.exposure) : mean_of_map * settings.environment.intensity;
    settings.backdrop = {scene.film.background.value_or(Color(1)) * static_cast<float>(white),
                         glass_shows_background(scene) ? 1 : 0};
}

LevelFloor floor_under_camera(const Scene& scene, std::span<const kernel::Plane> planes, const glm::dvec3& origin) {
    LevelFloor found = LevelFloor::none;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const Material& material = scene.materials[scene.planes[i].material];
        const bool is_level = glm::abs(planes[i].normal) == glm::vec4(0, 1, 0, 0);
        const bool is_below = scene.camera.position.y - origin.y > planes[i].anchor.y;
        if (!is_level || !is_below || !is_opaque(material)) continue;
        if (catches_shadows(material)) return LevelFloor::catcher;
        found = LevelFloor::opaque;
    }
    return found;
}

}  // namespace ibl
