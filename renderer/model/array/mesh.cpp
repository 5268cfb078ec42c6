#include <cmath>

#include <fmt/format.h>

#include "core/limits.hpp"
#include "ibl/error.hpp"
#include "model/array/array.hpp"
#include "model/model.hpp"
#include "model/polygon.hpp"

namespace ibl {
namespace {

/// `rows` is their number, if that is known. `is_sound` judges each value, which `expected` describes.
template <class Row, class Check>
BulkVector<Row> rows_of_array(const MeshArrays& arrays, std::size_t key, std::optional<std::size_t> rows,
                              const Check& is_sound, std::string_view expected) {
    if (arrays[key] == nullptr) return {};
    const Array::Content& array = *arrays[key];
    constexpr std::size_t columns = Row::length();
    if (array.shape.size() != 2 || array.shape[1] != columns || array.shape[0] != rows.value_or(array.shape[0]))
        throw InputError(fmt::format("{} must have the shape ({}, {}), not {}", mesh_array_keys[key],
                                     rows ? std::to_string(*rows) : "n", columns, array.shape_as_text()));
    BulkVector<Row> result(array.shape[0]);
    std::visit(
        [&](const auto& values) {
            for (std::size_t i = 0; i < values.size(); ++i) {
                if (!is_sound(static_cast<double>(values[i])))
                    throw InputError(fmt::format("{}[{}, {}] is {}, but must be {}", mesh_array_keys[key], i / columns,
                                                 i % columns, values[i], expected));
                result[i / columns][i % columns] = static_cast<typename Row::value_type>(values[i]);
            }
        },
        array.values);
    return result;
}

Mesh mesh_of_arrays(const MeshArrays& arrays) {
    const auto is_near = [](double value) { return std::abs(value) <= limits::largest_length; };
    const auto anything = [](double /*value*/) { return true; };
    Mesh mesh;
    mesh.positions =
        rows_of_array<glm::vec3>(arrays, 0, {}, is_near, fmt::format("finite and within {:g}", limits::largest_length));
    const std::size_t count = mesh.positions.size();
    const auto is_index = [&](double value) {
        return value >= 0 && value < static_cast<double>(count) && value == std::floor(value);
    };
    mesh.triangles = rows_of_array<glm::uvec3>(arrays, 1, {}, is_index,
                                               fmt::format("an index in the range of the {} positions", count));
    mesh.normals = rows_of_array<glm::vec3>(arrays, 2, count, anything, "");
    mesh.uv_sets[0] = rows_of_array<glm::vec2>(arrays, 3, count, anything, "");
    return mesh;
}

}  // namespace

std::shared_ptr<const Model> model_of_arrays(const MeshArrays& arrays) {
    const auto serial = [&](std::size_t key) { return arrays[key] != nullptr ? arrays[key]->serial : 0; };
    const Array::Content& positions = *arrays[0];
    const std::scoped_lock lock(positions.mutex);
    std::erase_if(positions.models, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<const Model>& known = positions.models[{serial(1), serial(2), serial(3)}];
    if (auto model = known.lock()) return model;

    Model made{.parts = {{}}, .materials = {{"", plain_material(false)}}};
    made.meshes.push_back(mesh_of_arrays(arrays));
    auto model = std::make_shared<const Model>(checked_model(std::move(made), "triangles"));
    known = model;
    return model;
}

}  // namespace ibl
