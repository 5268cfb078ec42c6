#include "job/shot/flow.hpp"

#include <map>

#include <glm/gtc/matrix_transform.hpp>

#include "core/parallel.hpp"
#include "scene/camera_matrices.hpp"

namespace ibl {
namespace {

constexpr std::size_t pixels_in_task = 1 << 12;

glm::dvec2 center_of_pixel(std::size_t pixel, const Film& film) {
    const auto width = static_cast<std::size_t>(film.width);
    return glm::dvec2(pixel % width, pixel / width) + 0.5;
}

/// On a miss, the ray's direction, with a w of 0.
glm::dvec4 point_seen(const kernel::FirstSurface& surface, const Scene& scene, std::size_t pixel) {
    const Camera& camera = scene.camera;
    const auto [origin, direction] = line_of_sight(camera, scene.film, center_of_pixel(pixel, scene.film));
    if (surface.shape < 0) return {direction, 0};
    const double slant =
        camera.type == Projection::panorama ? 1 : glm::dot(direction, glm::normalize(camera.target - camera.position));
    return {origin + direction * (surface.depth / slant), 1};
}

/// What becomes of a shape's points by the next frame.
struct ShapeMotion {
    glm::dmat4 carried{1};       ///< from the scene's axes now to the scene's axes then
    glm::dmat3 axes{1};          ///< of its mesh, then
    const Mesh* mesh = nullptr;  ///< if it is deformed
    const Mesh* next_mesh = nullptr;

    glm::dvec4 move(const glm::dvec4& point, const kernel::FirstSurface& surface, const MeshTrees& trees) const {
        glm::dvec3 change(0);
        const glm::dvec3 weights(1.0 - surface.weights[0] - surface.weights[1], surface.weights[0], surface.weights[1]);
        for (int corner = 0; mesh != nullptr && corner < 3; ++corner) {
            const unsigned vertex = trees.sources[static_cast<std::size_t>(surface.triangle)].vertices[corner];
            change +=
                weights[corner] * (glm::dvec3(next_mesh->positions[vertex]) - glm::dvec3(mesh->positions[vertex]));
        }
        return carried * point + glm::dvec4(axes * change, 0);
    }
};

/// In the order of `Geometry::index`.
std::vector<ShapeMotion> motions_of_shapes(const Scene& now, const Scene& next, const Geometry& geometry) {
    const auto first = static_cast<std::size_t>(geometry.first_instance());
    const glm::dmat4 turn = next.posed(glm::dmat4(1)) * glm::inverse(now.posed(glm::dmat4(1)));
    std::vector<ShapeMotion> motions(first + now.instances.size(), {turn});
    std::map<std::pair<std::uint32_t, std::uint32_t>, const MeshInstance*> moving;
    for (const MeshInstance& use : next.instances) {
        if (use.motion != 0) moving.try_emplace({use.id, use.motion}, &use);
    }
    for (std::size_t i = 0; i < now.instances.size(); ++i) {
        const MeshInstance& use = now.instances[i];
        const auto found = moving.find({use.id, use.motion});
        if (found == moving.end()) continue;
        const glm::dmat4 then = next.posed(next.transforms[found->second->transform]);
        ShapeMotion& motion =
            motions[first + i] = {then * glm::inverse(now.posed(now.transforms[use.transform])), then};
        const Mesh* mesh = now.meshes[use.mesh].get();
        const Mesh* next_mesh = next.meshes[found->second->mesh].get();
        if (mesh == next_mesh || mesh->positions.size() != next_mesh->positions.size()) continue;
        motion.mesh = mesh;
        motion.next_mesh = next_mesh;
    }
    return motions;
}

}  // namespace

BulkVector<float> positions_of(const FirstSurfaces& seen, const Scene& scene) {
    BulkVector<float> values(3 * seen.size());
    parallel_for(seen.size(), pixels_in_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const glm::vec3 point = seen[i].shape < 0 ? glm::dvec4(0) : point_seen(seen[i], scene, i);
            for (int axis = 0; axis < 3; ++axis) values[3 * i + axis] = point[axis];
        }
    });
    return values;
}

BulkVector<float> flow_of(const FirstSurfaces& seen, const Scene& scene, const Stage& stage) {
    BulkVector<float> values(2 * seen.size(), 0);
    if (!scene.timeline.next_frame) return values;
    const Scene next = scene.timeline.next_frame();
    const std::vector<ShapeMotion> motions = motions_of_shapes(scene, next, stage.geometry());
    const glm::dmat4 sky_turn =
        glm::rotate(glm::dmat4(1), glm::radians(next.environment.rotation - scene.environment.rotation), {0, 1, 0});
    const glm::dmat4 to_camera = glm::inverse(camera_to_world(next.camera));
    parallel_for(seen.size(), pixels_in_task, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const kernel::FirstSurface& surface = seen[i];
            if (surface.shape < 0 && !scene.environment.visible) continue;
            const glm::dvec4 point = point_seen(surface, scene, i);
            const glm::dvec4 moved =
                surface.shape < 0 ? sky_turn * point : motions[surface.shape].move(point, surface, stage.trees());
            const std::optional<glm::dvec2> place = place_on_film(next.camera, next.film, to_camera * moved);
            if (!place) continue;
            glm::dvec2 step = *place - center_of_pixel(i, scene.film);
            if (scene.camera.type == Projection::panorama) step.x = std::remainder(step.x, scene.film.width);
            // What stands still has no flow at all, whatever rounding leaves.
            for (int axis = 0; axis < 2; ++axis)
                values[2 * i + axis] = std::abs(step[axis]) < 1e-7 ? 0 : static_cast<float>(step[axis]);
        }
    });
    return values;
}

}  // namespace ibl
