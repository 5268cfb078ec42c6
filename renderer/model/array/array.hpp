#pragma once

#include <array>
#include <mutex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/bulk_vector.hpp"
#include "ibl/array.hpp"
#include "image/image.hpp"
#include "scene/model.hpp"

namespace ibl {

struct Array::Content {
    std::vector<std::size_t> shape;
    std::variant<BulkVector<float>, BulkVector<std::uint8_t>, BulkVector<std::uint16_t>, BulkVector<std::int64_t>>
        values;
    std::uint64_t serial = 0;  ///< from 1, and never used again

    // What was made of it, while anybody holds that: a stage knows a texture or a model by its address.
    mutable std::mutex mutex;
    mutable std::weak_ptr<const TextureImage> texture;
    mutable std::map<std::array<std::uint64_t, 3>, std::weak_ptr<const Model>> models;  ///< by the other arrays

    std::string shape_as_text() const { return fmt::format("({})", fmt::join(shape, ", ")); }
};

/// Throws an InputError that gives only the cause.
void check_is_image(const Array::Content& array);

/// These two take an array that has passed that check.
Image image_of_array(const Array::Content& array);
std::shared_ptr<const TextureImage> texture_of_array(const Array::Content& array);

/// The keys of a mesh, in the order of `MeshArrays`.
constexpr auto mesh_array_keys = std::to_array<std::string_view>({"positions", "triangles", "normals", "uvs"});
/// The last two may be null.
using MeshArrays = std::array<const Array::Content*, mesh_array_keys.size()>;

/// Throws an InputError that names the key and the cause.
std::shared_ptr<const Model> model_of_arrays(const MeshArrays& arrays);

}  // namespace ibl
