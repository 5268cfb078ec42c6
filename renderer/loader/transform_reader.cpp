#include "loader/transform_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include "loader/section.hpp"
#include "scene/flat_mesh.hpp"

namespace ibl::loader {
namespace {

bool is_list_of_four(const Value& value, std::string_view expected) {
    if (value.node().kind == Kind::list && value.size() == 4) return true;
    value.fail_as_not(expected);
    return false;
}

glm::dvec3 read_scale(const Value& value, bool may_flatten) {
    const glm::dvec3 scale = value.node().kind == Kind::list ? value.vector(coordinate_range).value_or(glm::dvec3(1))
                                                             : glm::dvec3(value.number(coordinate_range).value_or(1));
    if (std::ranges::count(std::array{scale.x, scale.y, scale.z}, 0.0) > (may_flatten ? 1 : 0))
        value.fail("must be above or below 0, except across a flat mesh; a scale of 0 makes the transform singular");
    return scale;
}

glm::dmat4 read_steps(Section& section, bool may_flatten) {
    glm::dvec3 degrees(0);
    glm::dvec3 translation(0);
    const std::optional<Value> scale = section.find("scale");
    section.vector("rotate", degrees);
    section.vector("translate", translation);
    glm::dmat4 matrix = glm::translate(glm::dmat4(1), translation);
    for (int axis = 2; axis >= 0; --axis)
        matrix = glm::rotate(matrix, glm::radians(degrees[axis]), glm::dmat3(1)[axis]);
    return scale ? glm::scale(matrix, read_scale(*scale, may_flatten)) : matrix;
}

/// Why floats could not trace what the matrix makes, or nothing.
std::optional<std::string> fault_of(const glm::dmat4& matrix, bool may_flatten) {
    const glm::dmat3 axes(matrix);
    const auto [shortest, longest] = std::minmax({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    const bool is_flat = flattens_space(matrix);
    if (is_flat && !(may_flatten && keeps_an_area(matrix))) {
        return "is singular: it flattens space. Its determinant must be above or below 0";
    }
    if ((is_flat ? longest : shortest) < limits::smallest_length || longest > limits::largest_length) {
        return fmt::format("with its groups it scales by {:g} to {:g}; allowed are {:g} to {:g}", shortest, longest,
                           limits::smallest_length, limits::largest_length);
    }
    if (glm::length(matrix[3]) > 2 * limits::largest_length) {
        return fmt::format("with its groups it moves beyond {:g}", limits::largest_length);
    }
    return std::nullopt;
}

}  // namespace

glm::dmat4 read_matrix(const Value& rows) {
    glm::dmat4 matrix(1);
    if (!is_list_of_four(rows, "four rows of four numbers")) return matrix;
    for (int row = 0; row < 4; ++row) {
        const Value numbers = rows[row];
        if (!is_list_of_four(numbers, "a row of four numbers")) continue;
        for (int column = 0; column < 4; ++column) {
            matrix[column][row] = numbers[column].number(coordinate_range).value_or(matrix[column][row]);
        }
    }
    if (glm::distance(glm::transpose(matrix)[3], glm::dvec4(0, 0, 0, 1)) > 1e-6) {
        rows.fail("the last row must be [0, 0, 0, 1]; a translation goes in the last column");
    }
    return glm::dmat4(glm::dmat4x3(matrix));
}

bool flattens_space(const glm::dmat4& transform) {
    const glm::dmat3 axes(transform);
    const double boxed_volume = glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
    return std::abs(glm::determinant(axes)) <= 1e-9 * boxed_volume;
}

glm::dmat4 read_transform(const Value& value, const glm::dmat4& parent, bool may_flatten) {
    Section section(value);
    glm::dmat4 local = read_steps(section, may_flatten);
    if (const std::optional<Value> matrix = section.find("matrix")) {
        if (section.find("scale") || section.find("rotate") || section.find("translate")) {
            matrix->fail(R"(give either "matrix" or "scale", "rotate" and "translate", not both)");
        }
        local = read_matrix(*matrix);
    }
    section.reject_other_keys();
    if (!section.is_sound()) return parent;
    const glm::dmat4 composed = parent * local;
    const std::optional<std::string> fault = fault_of(composed, may_flatten);
    if (fault) value.fail(*fault);
    return fault ? parent : composed;
}

}  // namespace ibl::loader
