#include "model/gltf/primitive.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "model/fine_positions.hpp"
#include "model/gltf/accessor.hpp"

namespace ibl::gltf {
namespace {

using Attributes = std::map<std::string, int>;

Accessor positions_of(const GltfDocument& document, const tinygltf::Primitive& primitive) {
    return {document, primitive.attributes.at("POSITION"), "POSITION", 3, 3};
}

Accessor indices_of(const GltfDocument& document, const tinygltf::Primitive& primitive) {
    return {document, primitive.indices, "indices", 1, 1};
}

/// Which of a primitive's indices make a triangle.
glm::uvec3 corners_of_triangle(int mode, std::uint32_t i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {i, i + 1 + i % 2, i + 2 - i % 2};
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {i + 1, i + 2, 0};
    return {3 * i, 3 * i + 1, 3 * i + 2};
}

glm::dvec3 unit_or_zero(const glm::dvec3& vector) {
    return glm::length(vector) > 0 ? glm::normalize(vector) : glm::dvec3(0);
}

class PrimitiveReader {
public:
    PrimitiveReader(const GltfDocument& document, const tinygltf::Primitive& primitive, const std::string& name)
        : document_(document),
          primitive_(primitive),
          name_(name),
          vertex_count_(positions_of(document, primitive).size()) {}

    PrimitiveMesh read(const Pose& pose) {
        read_triangles();
        const Attributes& attributes = primitive_.attributes;
        mesh_.positions = attribute<3>(attributes, "POSITION");
        mesh_.normals = attribute<3>(attributes, "NORMAL");
        if (!mesh_.normals.empty()) mesh_.tangents = attribute<4>(attributes, "TANGENT");
        mesh_.colors = attribute<4>(attributes, "COLOR_0", 3);
        mesh_.uv_sets = {attribute<2>(attributes, "TEXCOORD_0"), attribute<2>(attributes, "TEXCOORD_1")};

        for (std::size_t i = 0; i < std::min(pose.morph_weights.size(), primitive_.targets.size()); ++i) {
            if (pose.morph_weights[i] != 0) morph(primitive_.targets[i], static_cast<float>(pose.morph_weights[i]));
        }
        if (!pose.joints.empty()) skin(pose.joints);
        return {std::move(mesh_), origin_};
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { document_.fail(fmt::format("{}: {}", name_, cause)); }

    BulkVector<std::uint32_t> read_indices() const {
        const Accessor source = indices_of(document_, primitive_);
        if (!source.holds_indices()) fail("its indices are not unsigned integers");
        BulkVector<std::uint32_t> indices(source.size());
        for (std::size_t i = 0; i < indices.size(); ++i) {
            indices[i] = static_cast<std::uint32_t>(source[i].x);
            if (indices[i] >= vertex_count_) {
                fail(fmt::format("the vertex index {} is out of range: there are {} vertices", indices[i],
                                 vertex_count_));
            }
        }
        return indices;
    }

    /// Many primitives may share one long array of vertices. Each then takes only those that it uses.
    void choose_vertices(BulkVector<std::uint32_t>& indices) {
        if (indices.empty() || indices.size() >= vertex_count_) {
            chosen_.resize(vertex_count_);
            std::iota(chosen_.begin(), chosen_.end(), 0U);
            return;
        }
        chosen_ = indices;
        std::ranges::sort(chosen_);
        chosen_.erase(std::unique(chosen_.begin(), chosen_.end()), chosen_.end());
        for (std::uint32_t& index : indices) {
            index = static_cast<std::uint32_t>(std::ranges::lower_bound(chosen_, index) - chosen_.begin());
        }
    }

    void read_triangles() {
        BulkVector<std::uint32_t> indices = primitive_.indices != -1 ? read_indices() : BulkVector<std::uint32_t>();
        choose_vertices(indices);
        mesh_.triangles.resize(count_triangles(document_, primitive_));
        for (std::uint32_t i = 0; i < mesh_.triangles.size(); ++i) {
            const glm::uvec3 corners = corners_of_triangle(primitive_.mode, i);
            mesh_.triangles[i] =
                indices.empty() ? corners : glm::uvec3(indices[corners.x], indices[corners.y], indices[corners.z]);
        }
    }

    /// Empty if there is none of that name.
    template <int components>
    BulkVector<glm::vec<components, float>> attribute(const Attributes& attributes, const std::string& name,
                                                      int fewest = components) const {
        const auto found = attributes.find(name);
        if (found == attributes.end()) return {};
        const Accessor source(document_, found->second, name, fewest, components);
        if (source.size() != vertex_count_) {
            fail(fmt::format("{} has {} values for {} vertices", name, source.size(), vertex_count_));
        }
        BulkVector<glm::vec<components, float>> values(chosen_.size());
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = glm::vec<components, float>(source[chosen_[i]]);
        return values;
    }

    void morph(const Attributes& target, float weight) {
        const auto displace = [&](auto& values, const auto& offsets) {
            for (std::size_t i = 0; i < std::min(values.size(), offsets.size()); ++i) {
                for (int c = 0; c < offsets[i].length(); ++c) values[i][c] += weight * offsets[i][c];
            }
        };
        displace(mesh_.positions, attribute<3>(target, "POSITION"));
        displace(mesh_.normals, attribute<3>(target, "NORMAL"));
        displace(mesh_.tangents, attribute<3>(target, "TANGENT"));
    }

    /// For each vertex, the weighted mean of its joints' matrices.
    std::vector<glm::dmat4> blend_joints(std::span<const glm::dmat4> joints) const {
        std::vector<glm::dmat4> blends(chosen_.size(), glm::dmat4(0));
        for (int set = 0;; ++set) {
            const auto indices = attribute<4>(primitive_.attributes, fmt::format("JOINTS_{}", set));
            const auto weights = attribute<4>(primitive_.attributes, fmt::format("WEIGHTS_{}", set));
            if (indices.empty() || weights.empty()) break;
            for (std::size_t i = 0; i < blends.size(); ++i) {
                for (int c = 0; c < 4; ++c) {
                    if (weights[i][c] == 0) continue;
                    const float joint = indices[i][c];
                    const bool in_range = joint >= 0 && joint < static_cast<float>(joints.size());  // NaN is not
                    if (!in_range) {
                        fail(fmt::format("joint {} is out of range: its skin has {}", joint, joints.size()));
                    }
                    blends[i] += static_cast<double>(weights[i][c]) * joints[static_cast<std::size_t>(joint)];
                }
            }
        }
        // The corner of an affine matrix is 1, so that of a blend is the sum of its weights.
        for (glm::dmat4& blend : blends) blend = blend[3][3] != 0 ? blend / blend[3][3] : glm::dmat4(1);
        return blends;
    }

    void skin(std::span<const glm::dmat4> joints) {
        const std::vector<glm::dmat4> blends = blend_joints(joints);
        std::size_t mirrored = 0;
        FinePositions fine;
        for (std::size_t i = 0; i < blends.size(); ++i) {
            const glm::dmat3 linear(blends[i]);
            const double handedness = glm::determinant(linear) < 0 ? -1 : 1;
            if (handedness < 0) ++mirrored;
            const glm::dvec3 posed = blends[i] * glm::dvec4(mesh_.positions[i], 1);
            mesh_.positions[i] = posed;
            fine.add(posed, mesh_.positions[i]);
            if (mesh_.normals.empty()) continue;
            // Unlike the inverse transpose, they exist for a joint that is scaled to nothing.
            const glm::dmat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                       glm::cross(linear[0], linear[1]));
            mesh_.normals[i] = glm::vec3(handedness * unit_or_zero(cofactors * glm::dvec3(mesh_.normals[i])));
            if (mesh_.tangents.empty()) continue;
            glm::vec4& tangent = mesh_.tangents[i];
            tangent = glm::vec4(unit_or_zero(linear * glm::dvec3(tangent)), handedness * tangent.w);
        }
        origin_ = fine.recentre(mesh_.positions, std::views::iota(std::size_t{0}, blends.size()));
        if (2 * mirrored > blends.size()) {
            for (glm::uvec3& triangle : mesh_.triangles) std::swap(triangle.y, triangle.z);
        }
    }

    const GltfDocument& document_;
    const tinygltf::Primitive& primitive_;
    const std::string& name_;
    std::size_t vertex_count_;
    BulkVector<std::uint32_t> chosen_;  ///< for each of the mesh's vertices, its index in the file
    Mesh mesh_;
    glm::dvec3 origin_{0};
};

}  // namespace

std::size_t count_triangles(const GltfDocument& document, const tinygltf::Primitive& primitive) {
    if (primitive.mode < TINYGLTF_MODE_POINTS || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
        document.fail(fmt::format("a primitive has the unknown mode {}", primitive.mode));
    }
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) return 0;
    const std::size_t corners =
        (primitive.indices != -1 ? indices_of(document, primitive) : positions_of(document, primitive)).size();
    return primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

PrimitiveMesh read_primitive(const GltfDocument& document, const tinygltf::Primitive& primitive, const Pose& pose,
                             const std::string& name) {
    return PrimitiveReader(document, primitive, name).read(pose);
}

}  // namespace ibl::gltf
