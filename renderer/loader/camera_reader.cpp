#include "loader/camera_reader.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "loader/section.hpp"
#include "loader/transform_reader.hpp"

namespace ibl::loader {
namespace {

bool are_parallel(const glm::dvec3& first, const glm::dvec3& second) {
    constexpr double smallest_sine = 1e-6;
    return glm::length(glm::cross(glm::normalize(first), glm::normalize(second))) < smallest_sine;
}

void orient(Camera& camera, Section& section) {
    const glm::dvec3 view = camera.target - camera.position;
    if (glm::length(view) < limits::smallest_length) {
        section.fail_together({"position", "target"}, "the camera's position is on its target, so it looks nowhere");
    } else if (glm::length(camera.up) < limits::smallest_length) {
        section.fail_together({"up"}, "must not be zero, which has no direction");
    } else if (are_parallel(view, camera.up)) {
        if (section.find("up")) section.fail_together({"up"}, "is parallel to the view; change it, or leave it out");
        // As if the camera had looked along -Z and then tilted.
        camera.up = {0, 0, view.y < 0 ? -1 : 1};
    }
}

/// Not a fault, so that `--set camera.type=panorama` works on any scene.
void warn_unless(Projection user, const Camera& camera, const std::optional<Value>& value) {
    if (!value || camera.type == user) return;
    value->warn(
        fmt::format("has no effect, as the camera is not {}", projection_names[static_cast<std::size_t>(user)]));
}

void place_by_matrix(const Value& value, Camera& camera) {
    const glm::dmat4 matrix = read_matrix(value);
    const glm::dvec3 up = glm::normalize(glm::dvec3(matrix[1]));
    const glm::dvec3 back = glm::normalize(glm::dvec3(matrix[2]));
    const bool is_rotation = glm::distance(glm::cross(up, back), glm::normalize(glm::dvec3(matrix[0]))) < 1e-2 &&
                             std::abs(glm::dot(up, back)) < 1e-2;  // NaN is not
    if (!is_rotation)
        return value.fail("its first three columns must be at right angles and right-handed: right, up and backwards");
    camera.position = matrix[3];
    camera.target = camera.position - back * std::max(1.0, 1e-3 * glm::length(camera.position));
    camera.up = up;
}

std::optional<glm::dvec4> read_intrinsics(const Value& rows) {
    constexpr std::string_view expected = "[[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0";
    if (rows.node().kind != Kind::list || rows.size() != 3) return rows.fail_as_not(expected);
    const std::array row{rows[0].vector(coordinate_range), rows[1].vector(coordinate_range),
                         rows[2].vector(coordinate_range)};
    const auto& [x, y, z] = row;
    if (!x || !y || !z) return std::nullopt;
    if (x->x < 1e-6 || y->y < 1e-6 || x->y != 0 || y->x != 0 || *z != glm::dvec3(0, 0, 1))
        return rows.fail_as_not(expected);
    return glm::dvec4(x->x, y->y, x->z, y->z);
}

void read_aim(Section& section, Camera& camera, Aim& aim) {
    const std::optional<Value> orbit = section.find("orbit");
    const std::optional<Value> matrix = section.find("matrix");
    if (orbit) aim.orbit = read_orbit(*orbit);
    if (matrix) place_by_matrix(*matrix, camera);
    aim.has_matrix = matrix.has_value();
    if (const std::optional<Value> intrinsics = section.find("intrinsics"))
        aim.intrinsics = read_intrinsics(*intrinsics);
    aim.keeps_view_height = section.find("view_height") || aim.intrinsics;
    section.number("margin", aim.margin, {0, 0.99});
    section.choice("fit", aim.fit, std::to_array<std::string_view>({"view", "turn", "sphere"}));
    const bool is_placed = section.find("position") || section.find("target") || section.find("up");
    if (section.is_sound() && std::ranges::count(std::array{orbit.has_value(), aim.has_matrix, is_placed}, true) > 1) {
        section.fail_together({"orbit", "matrix", "position", "target", "up"},
                              R"(give only one of "orbit", "matrix", and "position" with "target" and "up")");
    }
}

}  // namespace

std::optional<glm::dvec2> read_orbit(const Value& value) {
    if (value.node().kind != Kind::list || value.size() != 2)
        return value.fail_as_not("two numbers: the azimuth and the elevation, in degrees");
    return glm::dvec2(value[0].number(angle_range).value_or(0), value[1].number({-90, 90}).value_or(0));
}

Camera read_camera(const Value& value, Aim& aim) {
    Section section(value);
    Camera camera;
    section.vector("position", camera.position);
    section.vector("target", camera.target);
    section.vector("up", camera.up);
    if (section.is_sound()) orient(camera, section);
    section.choice("type", camera.type, projection_names);
    section.number("fov", camera.fov, {.low = 0, .high = 180, .is_open = true});
    section.number("view_height", camera.view_height, length_range);
    section.number("aperture", camera.aperture, {0, limits::largest_length});
    if (const std::optional<Value> focus = section.find("focus_distance"))
        camera.focus_distance = focus->number(length_range);
    read_aim(section, camera, aim);
    section.reject_other_keys();
    if (section.is_sound()) {
        warn_unless(Projection::perspective, camera, section.find("fov"));
        warn_unless(Projection::orthographic, camera, section.find("view_height"));
        if (camera.type == Projection::panorama && camera.aperture > 0)
            section.find("aperture")->warn("has no effect on a panorama");
    }
    return camera;
}

}  // namespace ibl::loader
