#pragma once

#include <cstdint>
#include <span>

#include <glm/mat4x4.hpp>

#include "model/gltf/document.hpp"
#include "scene/mesh.hpp"

namespace ibl::gltf {

/// How a mesh is deformed.
struct Pose {
    std::span<const double> morph_weights;
    std::span<const glm::dmat4> joints;  ///< from the mesh's axes to the model's; none without a skin
};

struct PrimitiveMesh {
    Mesh mesh;
    glm::dvec3 origin{0};  ///< the point that its positions are taken from, where joints carry it far out
};

/// None for points, lines, and a primitive without positions.
std::size_t count_triangles(const GltfDocument& document, const tinygltf::Primitive& primitive);

/// For a primitive that has triangles. `name` is for messages.
PrimitiveMesh read_primitive(const GltfDocument& document, const tinygltf::Primitive& primitive, const Pose& pose,
                             const std::string& name);

}  // namespace ibl::gltf
