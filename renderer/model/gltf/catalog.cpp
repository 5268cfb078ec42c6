#include "model/gltf/catalog.hpp"

#include <set>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace ibl::gltf {
namespace {

constexpr const char* variants_extension = "KHR_materials_variants";

/// None unless it is a list.
const tinygltf::Value::Array& items_of(const tinygltf::Value& list) {
    static const tinygltf::Value::Array none;
    return list.IsArray() ? list.Get<tinygltf::Value::Array>() : none;
}

/// One that has no name goes by its index.
std::vector<std::string> names_in(const tinygltf::Value& list) {
    std::vector<std::string> names;
    for (const tinygltf::Value& item : items_of(list)) {
        const tinygltf::Value& name = member(item, "name");
        const bool has_name = name.IsString() && !name.Get<std::string>().empty();
        names.push_back(has_name ? name.Get<std::string>() : std::to_string(names.size()));
    }
    return names;
}

/// A camera ignores its scale, so it still has a view where that has left it no up or no forwards.
glm::dmat4 camera_transform(const Placement& placement) {
    const glm::dmat3 own(placement.transform);
    const double area = glm::length(glm::cross(own[1], own[2]));
    if (area > 1e-6 * glm::length(glm::cross(placement.axes[1], placement.axes[2]))) return placement.transform;
    glm::dmat4 transform(placement.axes);
    transform[3] = placement.transform[3];
    return transform;
}

}  // namespace

Model::Names read_names(const GltfDocument& document) {
    const tinygltf::Model& content = document.content();
    Model::Names names{.variants = names_in(member(extension(content.extensions, variants_extension), "variants")),
                       .lights = names_in(member(extension(content.extensions, "KHR_lights_punctual"), "lights")),
                       .extensions = content.extensionsUsed};
    for (const tinygltf::Material& material : content.materials) {
        if (!material.name.empty()) names.materials.push_back(material.name);
    }
    return names;
}

std::vector<Model::Camera> read_cameras(const GltfDocument& document, const NodeTrees& trees) {
    const tinygltf::Model& content = document.content();
    if (content.cameras.empty()) return {};
    std::vector<Model::Camera> cameras;
    cameras.reserve(content.cameras.size());
    for (const tinygltf::Camera& source : content.cameras) {
        cameras.push_back({.name = source.name,
                           .is_orthographic = source.type == "orthographic",
                           .fov = glm::degrees(source.perspective.yfov),
                           .view_height = 2 * source.orthographic.ymag});
    }
    std::set<int> seen;
    for (const Placement& placement : trees.placed([](const tinygltf::Node& node) { return node.camera >= 0; })) {
        const tinygltf::Node& node = document.at(content.nodes, placement.node, "node");
        auto index = static_cast<std::size_t>(node.camera);
        if (index >= content.cameras.size() || !seen.insert(placement.node).second) continue;
        if (cameras[index].transform) {
            cameras.push_back(cameras[index]);
            index = cameras.size() - 1;
            cameras[index].name.clear();
        }
        cameras[index].transform = camera_transform(placement);
        cameras[index].node_name = node.name;
    }
    for (std::size_t index = 0; index < cameras.size(); ++index) {
        Model::Camera& camera = cameras[index];
        if (camera.name.empty()) camera.name = camera.node_name.empty() ? std::to_string(index) : camera.node_name;
    }
    return cameras;
}

int material_in_variant(const tinygltf::Primitive& primitive, int variant) {
    if (variant == -1) return primitive.material;
    for (const auto& mapping : items_of(member(extension(primitive.extensions, variants_extension), "mappings"))) {
        for (const tinygltf::Value& listed : items_of(member(mapping, "variants"))) {
            if (index_in(listed) == variant) return index_in(member(mapping, "material"));
        }
    }
    return primitive.material;
}

}  // namespace ibl::gltf
