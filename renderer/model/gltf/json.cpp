#include "model/gltf/json.hpp"

#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "model/gltf/extensions.hpp"

namespace ibl::gltf {
namespace {

std::optional<JsonObject> meshopt_of(const JsonObject& json) {
    if (auto newer = json.extension("KHR_meshopt_compression")) return newer;
    return json.extension("EXT_meshopt_compression");
}

void fill_buffer(const JsonObject& json, BufferEntry& buffer) {
    json.require("byteLength", buffer.length);
    if (buffer.length == 0) json.fail("byteLength", "must be 1 or more");
    json.read("uri", buffer.uri);
    if (const auto meshopt = meshopt_of(json)) meshopt->read("fallback", buffer.is_fallback);
}

void fill_packed_view(const JsonObject& json, PackedView& packed) {
    json.require("buffer", packed.source.buffer);
    json.read("byteOffset", packed.source.byteOffset);
    json.require("byteLength", packed.source.byteLength);
    json.require("count", packed.count);
    json.require("byteStride", packed.stride);
    json.require("mode", packed.mode);
    json.read("filter", packed.filter);
}

void fill_view(const JsonObject& json, tinygltf::BufferView& view) {
    json.require("buffer", view.buffer);
    json.read("byteOffset", view.byteOffset);
    json.require("byteLength", view.byteLength);
    json.read("byteStride", view.byteStride);
    if (view.byteStride > 252 || view.byteStride % 4 != 0) json.fail("byteStride", "must be a multiple of 4 up to 252");
}

void fill_sparse(const JsonObject& json, decltype(tinygltf::Accessor::sparse)& sparse) {
    const auto fill_values = [](const JsonObject& part, auto& values) {
        part.require("bufferView", values.bufferView);
        values.byteOffset = 0;
        part.read("byteOffset", values.byteOffset);
    };
    const auto fill_indices = [&](const JsonObject& part, auto& indices) {
        fill_values(part, indices);
        part.require("componentType", indices.componentType);
    };
    sparse.isSparse = true;
    json.require("count", sparse.count);
    if (!json.read("indices", sparse.indices, fill_indices)) json.fail("indices", "is missing");
    if (!json.read("values", sparse.values, fill_values)) json.fail("values", "is missing");
}

void fill_accessor(const JsonObject& json, tinygltf::Accessor& accessor) {
    static const std::map<std::string, int> types{{"SCALAR", TINYGLTF_TYPE_SCALAR}, {"VEC2", TINYGLTF_TYPE_VEC2},
                                                  {"VEC3", TINYGLTF_TYPE_VEC3},     {"VEC4", TINYGLTF_TYPE_VEC4},
                                                  {"MAT2", TINYGLTF_TYPE_MAT2},     {"MAT3", TINYGLTF_TYPE_MAT3},
                                                  {"MAT4", TINYGLTF_TYPE_MAT4}};
    json.read("bufferView", accessor.bufferView);
    json.read("byteOffset", accessor.byteOffset);
    json.read("normalized", accessor.normalized);
    json.require("componentType", accessor.componentType);
    if (accessor.componentType < TINYGLTF_COMPONENT_TYPE_BYTE ||
        accessor.componentType > TINYGLTF_COMPONENT_TYPE_DOUBLE) {
        json.fail("componentType", fmt::format("is {}, which is no type of number", accessor.componentType));
    }
    json.require("count", accessor.count);
    std::string type;
    json.require("type", type);
    if (!types.contains(type)) json.fail("type", fmt::format("is {}, which is no type of element", in_quotes(type)));
    accessor.type = types.at(type);
    json.read("sparse", accessor.sparse, fill_sparse);
}

void fill_morph_target(const JsonObject& json, std::map<std::string, int>& target) {
    for (const char* name : {"POSITION", "NORMAL", "TANGENT"}) {
        if (int accessor = 0; json.read(name, accessor)) target[name] = accessor;
    }
}

void fill_primitive(const JsonObject& json, tinygltf::Primitive& primitive) {
    json.require("attributes", primitive.attributes);
    json.read("indices", primitive.indices);
    json.read("material", primitive.material);
    if (!json.read("mode", primitive.mode)) primitive.mode = TINYGLTF_MODE_TRIANGLES;
    json.read_each("targets", primitive.targets, fill_morph_target);
    check_primitive_extensions(json);
    primitive.extensions = json.extensions();
}

void fill_mesh(const JsonObject& json, tinygltf::Mesh& mesh) {
    json.read("name", mesh.name);
    json.read_each("primitives", mesh.primitives, fill_primitive);
    json.read("weights", mesh.weights);
}

void fill_node(const JsonObject& json, tinygltf::Node& node) {
    json.read("name", node.name);
    json.read("matrix", node.matrix);
    if (node.matrix.empty()) {
        json.read("translation", node.translation);
        json.read("rotation", node.rotation);
        json.read("scale", node.scale);
    }
    json.read("children", node.children);
    json.read("mesh", node.mesh);
    json.read("skin", node.skin);
    json.read("camera", node.camera);
    json.read("weights", node.weights);
    check_node_extensions(json);
    node.extensions = json.extensions();
}

void fill_camera(const JsonObject& json, tinygltf::Camera& camera) {
    json.read("name", camera.name);
    json.read("type", camera.type);
    json.read("perspective", camera.perspective,
              [](const JsonObject& item, auto& lens) { item.read("yfov", lens.yfov); });
    json.read("orthographic", camera.orthographic,
              [](const JsonObject& item, auto& lens) { item.read("ymag", lens.ymag); });
}

void fill_skin(const JsonObject& json, tinygltf::Skin& skin) {
    json.require("joints", skin.joints);
    json.read("inverseBindMatrices", skin.inverseBindMatrices);
}

void fill_animation(const JsonObject& json, tinygltf::Animation& animation) {
    json.read("name", animation.name);
    json.read_each("samplers", animation.samplers, [](const JsonObject& item, tinygltf::AnimationSampler& sampler) {
        item.read("input", sampler.input);
        item.read("output", sampler.output);
        item.read("interpolation", sampler.interpolation);
    });
    json.read_each("channels", animation.channels, [](const JsonObject& item, tinygltf::AnimationChannel& channel) {
        item.read("sampler", channel.sampler);
        item.read("target", channel, [](const JsonObject& target, tinygltf::AnimationChannel& own) {
            target.read("node", own.target_node);
            target.read("path", own.target_path);
        });
    });
}

constexpr auto fill_texture_use = [](const JsonObject& json, auto& use) {
    json.require("index", use.index);
    json.read("texCoord", use.texCoord);
    if constexpr (requires { use.scale; }) json.read("scale", use.scale);
    check_texture_use_extensions(json);
    use.extensions = json.extensions();
};

/// `factor` comes with its default.
void fill_factor(const JsonObject& json, const char* key, std::vector<double>& factor) {
    std::vector<double> given;
    if (!json.read(key, given)) return;
    if (given.size() != factor.size())
        json.fail(key, fmt::format("has {} numbers, not {}", given.size(), factor.size()));
    factor = given;
}

void fill_pbr(const JsonObject& json, tinygltf::PbrMetallicRoughness& pbr) {
    fill_factor(json, "baseColorFactor", pbr.baseColorFactor);
    json.read("baseColorTexture", pbr.baseColorTexture, fill_texture_use);
    json.read("metallicFactor", pbr.metallicFactor);
    json.read("roughnessFactor", pbr.roughnessFactor);
    json.read("metallicRoughnessTexture", pbr.metallicRoughnessTexture, fill_texture_use);
}

void fill_material(const JsonObject& json, tinygltf::Material& material) {
    json.read("name", material.name);
    json.read("pbrMetallicRoughness", material.pbrMetallicRoughness, fill_pbr);
    material.emissiveFactor = {0, 0, 0};
    fill_factor(json, "emissiveFactor", material.emissiveFactor);
    json.read("emissiveTexture", material.emissiveTexture, fill_texture_use);
    json.read("normalTexture", material.normalTexture, fill_texture_use);
    json.read("alphaMode", material.alphaMode);
    json.read("alphaCutoff", material.alphaCutoff);
    json.read("doubleSided", material.doubleSided);
    check_material_extensions(json);
    material.extensions = json.extensions();
}

void fill_texture(const JsonObject& json, tinygltf::Texture& texture) {
    json.read("source", texture.source);
    json.read("sampler", texture.sampler);
    check_texture_extensions(json);
    texture.extensions = json.extensions();
}

void fill_sampler(const JsonObject& json, tinygltf::Sampler& sampler) {
    json.read("magFilter", sampler.magFilter);
    json.read("wrapS", sampler.wrapS);
    json.read("wrapT", sampler.wrapT);
}

void fill_image(const JsonObject& json, tinygltf::Image& image) {
    json.read("name", image.name);
    if (!json.has("bufferView")) {
        json.require("uri", image.uri);
        return;
    }
    if (json.has("uri")) json.fail("uri", "cannot stand beside a bufferView");
    json.require("bufferView", image.bufferView);
}

/// Major and minor.
std::pair<int, int> read_version(const JsonObject& asset, std::string_view key, std::string_view text) {
    std::pair version(0, 0);
    const char* end = text.data() + text.size();
    auto parsed = std::from_chars(text.data(), end, version.first);
    if (parsed.ptr != end && *parsed.ptr == '.') parsed = std::from_chars(parsed.ptr + 1, end, version.second);
    if (parsed.ec != std::errc()) asset.fail(key, fmt::format("is {}, which is no version", in_quotes(text)));
    return version;
}

/// Comes first, since any other fault may follow from these.
void check_supported(const JsonObject& root, const std::string& file) {
    const auto refuse = [&](const std::string& cause) { throw InputError(file + ": " + cause); };
    const std::optional<JsonObject> asset = root.object("asset");
    std::string version;
    std::string least;
    if (asset) {
        asset->read("version", version);
        asset->read("minVersion", least);
    }
    if (version.empty()) refuse("it is not glTF 2: it has no asset.version");
    // A file of a later version says with minVersion whether we can read it.
    const int major = read_version(*asset, "version", version).first;
    if (major < 2 || (major > 2 && least.empty()))
        refuse(fmt::format("it is glTF {}, and only glTF 2 is read", printable(version)));
    if (!least.empty() && read_version(*asset, "minVersion", least) > std::pair(2, 0))
        refuse(
            fmt::format("its asset.minVersion asks for a reader of glTF {}, and this one reads 2.0", printable(least)));

    std::vector<std::string> required;
    root.read("extensionsRequired", required);
    for (const std::string& name : required) {
        if (support_of(name) == Support::full) continue;
        refuse(fmt::format("it requires the extension {}, which is not supported", printable(name)));
    }
}

}  // namespace

Description read_description(std::string_view json, const std::string& file) {
    const nlohmann::json tree = parse_gltf_json(json, file);
    const JsonObject root(tree, file, "");
    check_supported(root, file);

    Description description;
    tinygltf::Model& content = description.content;
    root.read("extensionsUsed", content.extensionsUsed);
    for (const std::string& name : content.extensionsUsed) {
        if (support_of(name) == Support::none) description.ignored_extensions.push_back(name);
    }
    root.read("extensionsRequired", content.extensionsRequired);
    root.read_each("buffers", description.buffers, fill_buffer);
    root.read_each("bufferViews", content.bufferViews, [&](const JsonObject& item, tinygltf::BufferView& view) {
        fill_view(item, view);
        if (const auto meshopt = meshopt_of(item)) {
            description.packed_views.push_back({.view = content.bufferViews.size() - 1, .length = view.byteLength});
            fill_packed_view(*meshopt, description.packed_views.back());
        }
    });
    root.read_each("accessors", content.accessors, fill_accessor);
    root.read_each("meshes", content.meshes, fill_mesh);
    root.read_each("nodes", content.nodes, fill_node);
    root.read_each("cameras", content.cameras, fill_camera);
    root.read_each("skins", content.skins, fill_skin);
    root.read_each("animations", content.animations, fill_animation);
    root.read_each("scenes", content.scenes,
                   [](const JsonObject& item, auto& scene) { item.read("nodes", scene.nodes); });
    if (!root.read("scene", content.defaultScene)) content.defaultScene = -1;
    root.read_each("materials", content.materials, fill_material);
    root.read_each("textures", content.textures, fill_texture);
    root.read_each("samplers", content.samplers, fill_sampler);
    root.read_each("images", content.images, fill_image);
    check_root_extensions(root);
    content.extensions = root.extensions();
    return description;
}

}  // namespace ibl::gltf
