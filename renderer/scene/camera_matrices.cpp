#include "scene/camera_matrices.hpp"

#include <cmath>
#include <numbers>

#include <glm/gtc/matrix_transform.hpp>

namespace ibl {
namespace {

/// In pixels: the focal length, or for an orthographic camera a unit of the scene.
glm::dvec2 focal_pixels(const Camera& camera, const Film& film) {
    const double upright =
        film.height /
        (camera.type == Projection::orthographic ? camera.view_height : 2 * std::tan(glm::radians(camera.fov) / 2));
    return {upright / camera.pixel_aspect, upright};
}

glm::dvec2 size_of(const Film& film) { return {film.width, film.height}; }

glm::dvec2 principal_point(const Camera& camera, const Film& film) { return (0.5 + camera.shift) * size_of(film); }

void describe_axes(const glm::dmat4& to_world, CameraFacts& facts) {
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column)
            facts.to_world[row][column] = to_world[column][row] + 0.0;  // never -0
    }
}

std::array<Triple, 3> intrinsics_of(const glm::dvec2& focal, const glm::dvec2& principal) {
    return {{{focal.x, 0, principal.x}, {0, focal.y, principal.y}, {0, 0, 1}}};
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

glm::dvec2 spread_orbit(int index, int count) {
    constexpr double golden_angle = 360 * (2 - std::numbers::phi);
    return {std::fmod(index * golden_angle, 360), glm::degrees(std::asin(1 - (2.0 * index + 1) / count))};
}

void apply_intrinsics(const glm::dvec4& intrinsics, const Film& film, Camera& camera) {
    if (camera.type == Projection::panorama) return;
    if (camera.type == Projection::orthographic) {
        camera.view_height = film.height / intrinsics.y;
    } else {
        camera.fov = glm::degrees(2 * std::atan(film.height / intrinsics.y / 2));
    }
    camera.pixel_aspect = intrinsics.y / intrinsics.x;
    camera.shift = glm::dvec2(intrinsics.z, intrinsics.w) / size_of(film) - 0.5;
}

Line line_of_sight(const Camera& camera, const Film& film, const glm::dvec2& point) {
    const glm::dmat3 axes = camera_to_world(camera);
    const glm::dvec2 offset = (point - principal_point(camera, film)) * glm::dvec2(1, -1);
    if (camera.type == Projection::panorama)
        return {camera.position, axes * -axes_of_orbit(offset * glm::dvec2(-360, -180) / size_of(film))[2]};
    const glm::dvec2 across = offset / focal_pixels(camera, film);
    if (camera.type == Projection::orthographic) return {camera.position + axes * glm::dvec3(across, 0), -axes[2]};
    return {camera.position, glm::normalize(axes * glm::dvec3(across, -1))};
}

std::optional<glm::dvec2> place_on_film(const Camera& camera, const Film& film, const glm::dvec4& point) {
    if (camera.type == Projection::panorama) {
        const glm::dvec2 angles(std::atan2(point.x, -point.z) / 2, -std::atan2(point.y, std::hypot(point.x, point.z)));
        return (0.5 + angles / std::numbers::pi) * size_of(film);
    }
    const double divisor = camera.type == Projection::orthographic ? point.w : -point.z;
    if (divisor <= 0) return std::nullopt;
    return principal_point(camera, film) + focal_pixels(camera, film) * glm::dvec2(point.x, -point.y) / divisor;
}

CameraFacts describe_camera(const Camera& camera, const Film& film) {
    CameraFacts facts{.projection = std::string(projection_names[static_cast<std::size_t>(camera.type)])};
    describe_axes(camera_to_world(camera), facts);
    if (camera.type != Projection::panorama)
        facts.intrinsics = intrinsics_of(focal_pixels(camera, film), principal_point(camera, film));
    return facts;
}

std::map<std::string, glm::mat4> exr_camera_attributes(const Camera& camera, const Film& film) {
    const glm::dmat4 to_camera = glm::scale(glm::dmat4(1), {1, 1, -1}) * glm::inverse(camera_to_world(camera));
    std::map<std::string, glm::mat4> matrices{{"worldToCamera", to_camera}};
    if (camera.type == Projection::panorama) return matrices;
    const glm::dvec4 divisor = camera.type == Projection::perspective ? glm::dvec4(0, 0, 1, 0) : glm::dvec4(0, 0, 0, 1);
    const glm::dvec2 focal = focal_pixels(camera, film);
    // The third row keeps the matrix invertible: it gives the depth, or in perspective 1 - 1 / depth.
    const glm::dmat4 rows(glm::dvec4(focal.x / film.width, 0, 0, 0) + (0.5 + camera.shift.x) * divisor,
                          glm::dvec4(0, -focal.y / film.height, 0, 0) + (0.5 + camera.shift.y) * divisor,
                          glm::dvec4(0, 0, 1, -divisor.z), divisor);
    matrices["worldToNDC"] = glm::transpose(rows) * to_camera;
    return matrices;
}

std::optional<CameraFacts> recorded_camera(const std::map<std::string, glm::mat4>& attributes, const glm::ivec2& size) {
    if (!attributes.contains("worldToCamera")) return std::nullopt;
    const glm::dmat4 from_camera = glm::inverse(glm::dmat4(attributes.at("worldToCamera")));
    CameraFacts facts{.projection = "panorama"};
    describe_axes(glm::scale(from_camera, {1, 1, -1}), facts);
    if (!attributes.contains("worldToNDC")) return facts;
    const glm::dmat4 lens = glm::dmat4(attributes.at("worldToNDC")) * from_camera;
    const bool is_perspective = std::abs(lens[2].w) > 0.5;
    facts.projection = is_perspective ? "perspective" : "orthographic";
    facts.intrinsics = intrinsics_of(glm::dvec2(lens[0].x, -lens[1].y) * glm::dvec2(size),
                                     glm::dvec2(lens[is_perspective ? 2 : 3]) * glm::dvec2(size));
    return facts;
}

}  // namespace ibl
