#include "loader/staging.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "loader/outline.hpp"
#include "scene/camera_matrices.hpp"

namespace ibl::loader {
namespace {

/// From the outline's centre.
double reach_of(const Outline& outline, const glm::dvec3& direction, bool as_it_turns) {
    const int steps = as_it_turns ? 24 : 1;
    double most = 0;
    for (int step = 0; step < steps; ++step) {
        const glm::dvec3 turned = axes_of_orbit({360.0 * step / steps, 0}) * direction;
        const double own = outline.reach(turned) - glm::dot(outline.center(), turned);
        most = step == 0 ? own : std::max(most, own);
    }
    return most;
}

/// Looks at the centre, from a distance that is the same for all views.
void frame_sphere(Scene& scene, const Outline& outline, const Aim& aim, const glm::dvec3& backwards) {
    constexpr int probes = 400;
    double radius = 0;
    for (int i = 0; i < probes; ++i)
        radius = std::max(radius, reach_of(outline, axes_of_orbit(spread_orbit(i, probes))[2], false));
    Camera& camera = scene.camera;
    const double filled = std::min(static_cast<double>(scene.film.width) / scene.film.height, 1.0) * (1 - aim.margin);
    const bool is_flat = camera.type == Projection::orthographic;
    if (is_flat && !aim.keeps_view_height) camera.view_height = 2 * radius / filled;
    const double half_angle = std::atan(filled * std::tan(glm::radians(camera.fov) / 2));
    camera.target = outline.center();
    camera.position = camera.target + backwards * (is_flat ? 3 * radius : radius / std::sin(half_angle));
}

/// Slides the four sides of the view, narrowed by the margin, until two of them touch the objects.
void frame_from_orbit(Scene& scene, const Outline& outline, const Aim& aim) {
    Camera& camera = scene.camera;
    const glm::dmat3 axes = axes_of_orbit(aim.orbit.value());
    camera.up = axes[1];
    if (outline.is_empty()) {
        camera.position = 5.0 * axes[2];
        return;
    }
    if (aim.fit == Fit::sphere) return frame_sphere(scene, outline, aim, axes[2]);
    const bool is_flat = camera.type == Projection::orthographic;
    const glm::dvec2 filled =
        glm::dvec2(static_cast<double>(scene.film.width) / scene.film.height, 1) * (1 - aim.margin);
    glm::dvec3 place(0, 0,
                     reach_of(outline, axes[2], aim.fit == Fit::turn) + (is_flat ? 1 : 0.05) * outline.diagonal());
    double view_height = 0;
    for (int axis = 0; axis < 2; ++axis) {
        const double slope = is_flat ? 0 : filled[axis] * std::tan(glm::radians(camera.fov) / 2);
        const double high = reach_of(outline, axes[axis] + slope * axes[2], aim.fit == Fit::turn);
        const double low = reach_of(outline, -axes[axis] + slope * axes[2], aim.fit == Fit::turn);
        place[axis] = (high - low) / 2;
        view_height = std::max(view_height, (high + low) / filled[axis]);
        if (!is_flat) place.z = std::max(place.z, (high + low) / (2 * slope));
    }
    if (aim.fit == Fit::turn) place.x = 0;
    if (is_flat && !aim.keeps_view_height) camera.view_height = std::max(view_height, 1e-3 * outline.diagonal());
    camera.position = outline.center() + axes * place;
    // A turntable turns about its target, so that is straight above or below the centre where it can be.
    const double depth = place.z - (axes[1].y > 0.3 ? place.y * axes[2].y / axes[1].y : 0);
    camera.target = camera.position - axes[2] * std::max(depth, place.z / 2);
}

/// The target's distance gives the focus, and tells the size of the scene.
void move_target_to_objects(Camera& camera, const Outline& outline) {
    if (outline.is_empty()) return;
    const glm::dvec3 ahead = glm::normalize(camera.target - camera.position);
    const double depth = std::max(glm::dot(outline.center() - camera.position, ahead), 0.1 * outline.diagonal());
    if (depth > 1e-6 * glm::length(camera.position)) camera.target = camera.position + ahead * depth;
}

void add_floor(Scene& scene, const Outline& outline, Floor kind) {
    const double size = outline.is_empty() ? 0 : outline.diagonal();
    Material material(kind == Floor::shadow ? MaterialType::shadow_catcher : MaterialType::diffuse);
    if (kind == Floor::floor) {
        material.set("color", 0.4F);
    } else if (!scene.environment.visible) {
        material.set("fades_at_edge", 1);
    }
    Plane plane{{.material = static_cast<std::uint32_t>(scene.materials.size())}};
    const auto after = [&](const auto& objects) {
        if (!objects.empty()) plane.id = std::max(plane.id, objects.back().id);
    };
    after(scene.spheres);
    after(scene.planes);
    after(scene.instances);
    after(scene.names);  // a rig of lights has a name, but no shape
    // A little lower, or it would fight with a flat underside.
    if (!outline.is_empty()) plane.point = {0, outline.low().y - 1e-5 * size, 0};
    scene.names.push_back({++plane.id, "ground"});
    scene.materials.push_back(material);
    scene.planes.push_back(plane);
}

}  // namespace

void stage_objects(Scene& scene, Subject& subject, const Aim& aim, Floor floor) {
    if (aim.has_matrix) move_target_to_objects(scene.camera, Outline(subject.in_focus()));
    if (!aim.orbit && floor == Floor::none) return;
    const Outline outline(subject.objects());
    if (aim.orbit) frame_from_orbit(scene, outline, aim);
    if (floor != Floor::none) add_floor(scene, outline, floor);
}

}  // namespace ibl::loader
