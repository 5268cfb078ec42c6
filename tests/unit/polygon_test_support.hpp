#pragma once

#include <doctest/doctest.h>
#include <glm/geometric.hpp>

#include "core/files.hpp"
#include "ibl/error.hpp"
#include "model/model.hpp"
#include "support/paths.hpp"

namespace ibl::test {

/// Reads one file, which may have others beside it.
struct PolygonFiles {
    ScratchFolder folder;
    std::vector<std::string> warnings;

    Model read(const std::string& name, std::string_view content) {
        write_file(folder / name, content);
        const auto reader = name.ends_with(".obj") ? read_obj : read_ply;
        return reader(folder / name, [&](const std::string& message) { warnings.push_back(message); }, {});
    }

    void check_refused(const std::string& name, std::string_view content, const std::string& cause) {
        CHECK_THROWS_WITH_AS(read(name, content), doctest::Contains(cause.c_str()), InputError);
    }
};

/// The triangles that face +z count as `x`, and the others as `y`.
inline glm::vec2 front_and_back_area(const Mesh& mesh) {
    glm::vec2 area(0);
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::vec3 first = mesh.positions.at(corners.x);
        const float z = glm::cross(mesh.positions.at(corners.y) - first, mesh.positions.at(corners.z) - first).z;
        area[z > 0 ? 0 : 1] += std::abs(z) / 2;
    }
    return area;
}

}  // namespace ibl::test
