#include "loader/framing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "core/text.hpp"
#include "scene/outer_points.hpp"

namespace ibl::loader {
namespace {

/// After its first use, a mesh is stood for by the corners of its box.
template <class Visitor>
void for_each_outer_point(const Scene& scene, const Visitor& visit) {
    std::vector<bool> was_seen(scene.meshes.size());
    for (const MeshInstance& instance : scene.instances) {
        const OuterPoints& points = OuterPoints::of(*scene.meshes[instance.mesh]);
        const glm::dmat4 transform = scene.transforms[instance.transform];
        for (const glm::vec3& point :
             was_seen[instance.mesh] ? std::span<const glm::vec3>(points.corners()) : points.all())
            visit(glm::dvec3(transform * glm::dvec4(point, 1)));
        was_seen[instance.mesh] = true;
    }
}

glm::dvec3 center_of_meshes(const Scene& scene) {
    glm::dvec3 low(std::numeric_limits<double>::max());
    glm::dvec3 high = -low;
    for_each_outer_point(scene, [&](const glm::dvec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    });
    return (low + high) / 2.0;
}

bool sets_camera_key(const std::vector<Override>& overrides, std::string_view key) {
    return std::ranges::any_of(overrides, [&](const Override& change) {
        const std::string path = lower_case(change.path);
        return path.starts_with(std::string("camera.").append(key)) ||
               (path == "camera" && change.value.find(key) != std::string::npos);
    });
}

}  // namespace

bool look_through(const Model::Camera& source, Scene& scene, Subject& subject, const std::vector<Override>& overrides) {
    const auto is_given = [&](std::string_view key) { return sets_camera_key(overrides, key); };
    const glm::dmat4 axes = source.transform.value_or(glm::dmat4(1));
    Camera& camera = scene.camera;
    if (!is_given("type")) camera.type = source.is_orthographic ? Projection::orthographic : Projection::perspective;
    if (!is_given("fov") && !source.is_orthographic) camera.fov = source.fov;
    if (!is_given("view_height") && source.is_orthographic) camera.view_height = source.view_height;
    if (!is_given("position")) camera.position = axes[3];
    if (!is_given("up")) camera.up = glm::normalize(glm::dvec3(axes[1]));
    if (!is_given("target")) {
        // A camera may stand in the middle itself, and a target too near would be lost in rounding.
        const double out = glm::length(camera.position);
        const double least = std::min(1e-6 * (1 + out), 1e-3 + 1e-10 * out);
        const double distance = glm::distance(center_of_meshes(subject.in_focus()), camera.position);
        camera.target =
            camera.position - glm::normalize(glm::dvec3(axes[2])) * (distance > least ? distance : 1e6 * least);
    }
    return glm::length(glm::cross(glm::normalize(camera.target - camera.position), glm::normalize(camera.up))) > 1e-7;
}

void frame_meshes(Scene& scene, Subject& subject, const std::vector<Override>& overrides) {
    if (subject.objects().instances.empty()) return;
    const auto is_given = [&](std::string_view key) { return sets_camera_key(overrides, key); };
    const glm::dvec3 center = center_of_meshes(subject.objects());
    double radius = 0;
    for_each_outer_point(subject.objects(),
                         [&](const glm::dvec3& point) { radius = std::max(radius, glm::distance(point, center)); });

    constexpr double room = 1.05;
    Camera& camera = scene.camera;
    const double narrowest = std::min(1.0, static_cast<double>(scene.film.width) / scene.film.height);
    const double half_angle = std::atan(std::tan(glm::radians(camera.fov) / 2) * narrowest);
    const glm::dvec3 from_front_right_and_above = glm::normalize(glm::dvec3(0.5, 0.35, 1));
    if (!is_given("view_height")) camera.view_height = 2 * room * radius / narrowest;
    if (!is_given("target") && center != camera.position) camera.target = center;
    if (!is_given("position"))
        camera.position = camera.target + from_front_right_and_above * (room * radius / std::sin(half_angle));
    // The loader chose `up` for another view.
    const glm::dvec3 view = glm::normalize(camera.target - camera.position);
    if (!is_given("up")) camera.up = std::abs(view.y) < 1 - 1e-12 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, view.y);
}

}  // namespace ibl::loader
