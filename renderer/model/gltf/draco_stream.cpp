#include "model/gltf/draco_stream.hpp"

#include <array>
#include <cstring>
#include <stdexcept>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"
#include "model/gltf/library.hpp"

namespace ibl::gltf {
namespace {

constexpr std::string_view damaged_stream = "is damaged or cut short";

/// The library allocates for these counts at once, and has no call that only reads them.
bool read_draco_counts(draco::DecoderBuffer& buffer, const draco::DracoHeader& header, std::uint32_t& triangles,
                       std::uint32_t& vertices) {
    if ((header.flags & METADATA_FLAG_MASK) != 0) {
        draco::GeometryMetadata unused;
        if (!draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &unused)) return false;
    }
    const bool is_early = header.version_minor < 2;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
        if (is_early) return buffer.Decode(&triangles) && buffer.Decode(&vertices);
        return draco::DecodeVarint(&triangles, &buffer) && draco::DecodeVarint(&vertices, &buffer);
    }
    std::uint8_t traversal = 0;
    std::uint32_t new_vertices = 0;
    return buffer.Decode(&traversal) && (!is_early || draco::DecodeVarint(&new_vertices, &buffer)) &&
           draco::DecodeVarint(&vertices, &buffer) && draco::DecodeVarint(&triangles, &buffer);
}

/// 0 for one that glTF does not have.
int component_type_of(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8:
        return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16:
        return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16:
        return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_UINT32:
        return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32:
        return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default:
        return 0;
    }
}

}  // namespace

DracoStream::DracoStream(std::string_view bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) fail(damaged_stream);
    if (header.version_major != 2) fail(fmt::format("has version {}, and only 2 is read", header.version_major));
    if (header.encoder_type != draco::TRIANGULAR_MESH) fail("holds no triangles");
    std::uint32_t triangles = 0;
    std::uint32_t vertices = 0;
    if (!read_draco_counts(buffer, header, triangles, vertices)) fail(damaged_stream);
    triangles_ = triangles;
    vertices_ = vertices;
}

void DracoStream::decode() try {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes_.data(), bytes_.size());
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) fail(fmt::format("{}: {}", damaged_stream, printable_ascii(result.status().error_msg_string())));
    mesh_ = std::move(result).value();
} catch (const std::length_error&) {
    fail(damaged_stream);
} catch (const std::bad_alloc&) {
    fail("is damaged, or needs more memory than there is");
}

DracoStream::Values DracoStream::indices() const {
    constexpr std::size_t face_size = 3 * sizeof(std::uint32_t);
    const std::size_t faces = mesh_->num_faces();
    Values values{std::string(faces * face_size, '\0'), 3 * faces, TINYGLTF_TYPE_SCALAR,
                  TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT};
    for (std::uint32_t i = 0; i < faces; ++i) {
        const auto& [a, b, c] = mesh_->face(draco::FaceIndex(i));
        const std::array<std::uint32_t, 3> corners{a.value(), b.value(), c.value()};
        std::memcpy(&values.bytes[i * face_size], corners.data(), face_size);
    }
    return values;
}

DracoStream::Values DracoStream::attribute(int id) const {
    const draco::PointAttribute* source = mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id));
    if (source == nullptr) fail(fmt::format("has no attribute {}", id));
    constexpr std::array types{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3, TINYGLTF_TYPE_VEC4};
    const std::size_t components = static_cast<std::uint8_t>(source->num_components());
    const int component_type = component_type_of(source->data_type());
    if (components == 0 || components > types.size() || component_type == 0)
        fail(fmt::format("has attribute {} in a type that glTF does not have", id));

    const std::size_t points = mesh_->num_points();
    const std::size_t size = components * static_cast<std::size_t>(draco::DataTypeLength(source->data_type()));
    if (source->buffer() == nullptr || (!source->is_mapping_identity() && source->indices_map_size() < points))
        fail(damaged_stream);
    const std::size_t stored = source->buffer()->data_size() / size;
    Values values{std::string(points * size, '\0'), points, types[components - 1], component_type};
    for (std::uint32_t i = 0; i < points; ++i) {
        const std::size_t index = source->mapped_index(draco::PointIndex(i)).value();
        if (index >= stored) fail(damaged_stream);
        std::memcpy(&values.bytes[i * size], source->buffer()->data() + index * size, size);
    }
    return values;
}

void DracoStream::fail(std::string_view cause) const { throw InputError(fmt::format("{} {}", name_, cause)); }

}  // namespace ibl::gltf
