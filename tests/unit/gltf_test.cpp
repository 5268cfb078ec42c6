#include <numbers>

#include <doctest/doctest.h>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "model/model.hpp"
#include "model/texture_file.hpp"
#include "support/material_of.hpp"
#include "support/paths.hpp"

namespace ibl::gltf_test {
namespace {

using nlohmann::json;

template <class Number>
std::string packed(std::initializer_list<Number> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

/// A red texel and a translucent blue one.
std::vector<int> texels_of(const TextureImage& image) {
    std::vector<int> values;
    image.read([&](auto bytes) {
        std::ranges::transform(bytes, std::back_inserter(values),
                               [](std::byte byte) { return std::to_integer<int>(byte); });
    });
    return values;
}

std::string two_texels() {
    return encode_image({.width = 2, .height = 1, .rgba = {255, 0, 0, 255, 0, 0, 255, 128}}, ImageFormat::png);
}

/// A file with one triangle, which each test patches. Accessor 0 has the unit square's corners, row by row.
struct Sample {
    test::ScratchFolder folder;
    std::vector<std::string> warnings;
    std::string buffer;
    json document = json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "buffers": [{"uri": "a%20b+c.bin"}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");

    Sample() { add_floats("VEC3", 4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}); }

    void set(const std::string& pointer, const std::string& value) {
        document[json::json_pointer(pointer)] = json::parse(value);
    }
    void set_primitive(const std::string& pointer, const std::string& value) {
        set("/meshes/0/primitives/0/" + pointer, value);
    }

    std::size_t add_view(const std::string& bytes) {
        document["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
        buffer += bytes + std::string((4 - bytes.size() % 4) % 4, '\0');
        document["buffers"][0]["byteLength"] = buffer.size();
        return document["bufferViews"].size() - 1;
    }
    void add(const std::string& type, int component_type, int count, const std::string& bytes) {
        const std::size_t view = add_view(bytes);
        document["accessors"].push_back(
            {{"bufferView", view}, {"type", type}, {"componentType", component_type}, {"count", count}});
    }
    void add_floats(const std::string& type, int count, std::initializer_list<float> numbers) {
        add(type, 5126, count, packed(numbers));
    }
    void use_image(const std::string& image) {
        set("/images/0", image);
        set("/textures", R"([{"source": 0}])");
        set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
        set_primitive("material", "0");
    }

    std::string glb() {
        document["buffers"][0].erase("uri");
        std::string text = document.dump();
        text.append((4 - text.size() % 4) % 4, ' ');
        const auto word = [](std::size_t number) { return packed({static_cast<std::uint32_t>(number)}); };
        return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
               word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    }
    /// Of the document, unless other `bytes` are given.
    Model read(const std::string& bytes = {}) {
        write_file(folder / "a b+c.bin", buffer);
        write_file(folder / "model.gltf", bytes.empty() ? document.dump() : bytes);
        return read_gltf(folder / "model.gltf", [&](const std::string& text) { warnings.push_back(text); });
    }
    void check_refused(const char* cause, const std::string& bytes = {}) {
        CHECK_THROWS_WITH_AS(read(bytes), doctest::Contains(cause), InputError);
    }
};

bool is_near(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b) < 1e-6; }

glm::dvec3 placed(const Model::Part& part, const glm::dvec3& point) { return part.transform * glm::dvec4(point, 1); }

TEST_CASE_FIXTURE(Sample, "glTF: a primitive without a material has glTF's default one") {
    const Model model = read();
    CHECK(model.materials.at(0).material == test::material_of(MaterialType::pbr, {{"color", Color(1)},
                                                                                  {"metallic", 1},
                                                                                  {"roughness", 1},
                                                                                  {"clearcoat_roughness", 0},
                                                                                  {"single_sided", 1},
                                                                                  {"vertex_colors", 1}}));
    CHECK(model.files == std::vector{folder / "model.gltf", folder / "a b+c.bin"});
    CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(Sample, "glTF: buffers and images are found as Windows would find them") {
    write_file(folder / "maps/two.png", two_texels());
    use_image(R"({"uri": "Maps\\Two.PNG"})");
    set("/buffers/0/uri", R"("A%20B+C.BIN")");
    CHECK(read().images.at(0)->width() == 2);
}

TEST_CASE_FIXTURE(Sample, "glTF: a colour of NaN is refused") {
    add_floats("VEC3", 4, {0, 0, 0, 1, std::nanf(""), 0, 0, 1, 0, 1, 1, 0});
    set_primitive("attributes/COLOR_0", "1");
    read();
    CHECK_THROWS_WITH_AS(load_model(folder / "model.gltf", [](const std::string&) {}),
                         doctest::Contains("vertex 1 has a colour that is not a finite number"), InputError);
}

TEST_CASE_FIXTURE(Sample, "glTF: a GLB holds its buffer and images, and no part of one is accepted") {
    use_image(json{{"bufferView", add_view(two_texels())}}.dump());
    const std::string bytes = glb();
    CHECK(texels_of(*read(bytes).images.at(0)) == std::vector<int>{255, 0, 0, 255, 0, 0, 255, 128});
    for (std::size_t size = 5; size < bytes.size(); size += 41) check_refused("cut short", bytes.substr(0, size));
}

TEST_CASE_FIXTURE(Sample, "glTF: a buffer may be a data URI of any media type") {
    set("/accessors/0", R"({"bufferView": 0, "type": "VEC3", "componentType": 5121, "count": 3})");
    set("/bufferViews/0/byteLength", "9");
    for (const std::string type : {"application/octet-stream", "model/other"}) {
        document["buffers"][0] = {{"byteLength", 9}, {"uri", "data:" + type + ";base64,AAAAAQAAAAIA"}};
        CHECK(read().meshes.at(0).positions.at(2) == glm::vec3(0, 2, 0));
    }
}

TEST_CASE_FIXTURE(Sample, "glTF: nodes compose, share their mesh, and hide when scaled to nothing") {
    set("/nodes", R"([{"translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678], "scale": [2, 1, 1],
        "children": [1, 2]}, {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,3,1]},
        {"mesh": 0, "scale": [0, 0, 0]}, {"children": [1]}, {"mesh": 0}])");
    set("/scenes", R"([{"nodes": [4]}, {"nodes": [0, 3]}])");
    CHECK(read().parts.size() == 1);
    set("/scene", "1");
    const Model model = read();
    REQUIRE(model.parts.size() == 2);
    CHECK(model.meshes.size() == 1);
    CHECK(is_near(placed(model.parts[0], {1, 0, 0}), {10, 4, 3}));
    CHECK(is_near(placed(model.parts[1], {1, 0, 0}), {2, 0, 3}));
}

TEST_CASE_FIXTURE(Sample, "glTF: a deep tree is read, but not one that doubles at each level") {
    const auto chain = [&](int depth, std::size_t links) {
        document["nodes"] = json::array();
        for (int i = 1; i < depth; ++i) document["nodes"].push_back({{"children", std::vector<int>(links, i)}});
        document["nodes"].push_back({{"mesh", 0}});
    };
    chain(20'000, 1);
    CHECK(read().parts.size() == 1);
    chain(60, 2);
    check_refused("several parents");
}

TEST_CASE_FIXTURE(Sample, "glTF: GPU instances lie in their node's axes") {
    set("/nodes/0",
        R"({"mesh": 0, "scale": [3, 3, 3], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}})");
    CHECK(is_near(placed(read().parts.at(3), {0, 0, 1}), {3, 3, 3}));
}

TEST_CASE_FIXTURE(Sample, "glTF: strips and fans keep their winding, and lines are skipped") {
    set_primitive("mode", "5");
    CHECK(read().meshes.at(0).triangles == BulkVector<glm::uvec3>{{0, 1, 2}, {1, 3, 2}});
    set_primitive("mode", "6");
    CHECK(read().meshes.at(0).triangles == BulkVector<glm::uvec3>{{1, 2, 0}, {2, 3, 0}});
    set_primitive("mode", "1");
    CHECK(read().parts.empty());
    CHECK(warnings.size() == 1);
}

TEST_CASE_FIXTURE(Sample, "glTF: a primitive takes only the vertices that it uses, and no others exist") {
    add("SCALAR", 5123, 3, packed<std::uint16_t>({1, 3, 2}));
    set_primitive("indices", "1");
    const Mesh mesh = read().meshes.at(0);
    CHECK(mesh.positions.size() == 3);
    CHECK(mesh.positions.at(mesh.triangles.at(0).y) == glm::vec3(1, 1, 0));
    set("/accessors/0/count", "3");
    check_refused("vertex index 3 is out of range");
}

TEST_CASE_FIXTURE(Sample, "glTF: accessors may be normalised, strided and sparse") {
    add("VEC3", 5120, 4, packed<std::int8_t>({0, 0, 0, 9, 127, -128, 0, 9, 0, 0, 0, 9, 0, 0, 0, 9}));
    set("/accessors/1/normalized", "true");
    set("/bufferViews/1/byteStride", "4");
    set_primitive("attributes/COLOR_0", "1");
    add_view(packed<std::uint8_t>({2}));
    add_view(packed<float>({7, 8, 9}));
    set("/accessors/0/sparse",
        R"({"count": 1, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 3}})");
    const Mesh mesh = read().meshes.at(0);
    CHECK(mesh.colors.at(1) == glm::vec4(1, -1, 0, 1));
    CHECK(mesh.positions == BulkVector<glm::vec3>{{0, 0, 0}, {1, 0, 0}, {7, 8, 9}, {1, 1, 0}});
    set("/accessors/0/sparse/count", "2");
    check_refused("runs past the end");
}

TEST_CASE_FIXTURE(Sample, "glTF: a mesh is morphed, and then posed by its joints alone") {
    set_primitive("targets", R"([{"POSITION": 0}])");
    set("/meshes/0/weights", "[0.5]");
    CHECK(read().meshes.at(0).positions.at(1) == glm::vec3(1.5, 0, 0));

    add("VEC4", 5121, 4, packed<std::uint32_t>({0, 0, 0, 0}));
    add_floats("VEC4", 4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    add_floats("MAT4", 1, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
    set_primitive("attributes", R"({"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2})");
    set("/skins", R"([{"joints": [1], "inverseBindMatrices": 3}])");
    set("/nodes", R"([{"mesh": 0, "skin": 0, "translation": [9, 9, 9], "weights": [1]}, {"scale": [5, 5, 5]}])");
    const Model model = read();
    CHECK(is_near(placed(model.parts.at(0), model.meshes.at(0).positions.at(1)), {5, 0, 0}));
    set("/skins", R"([{"joints": [1]}])");
    CHECK(read().meshes.at(0).positions.at(1) == glm::vec3(10, 0, 0));
}

TEST_CASE_FIXTURE(Sample, "glTF: materials have their extensions, within our ranges") {
    set_primitive("material", "0");
    set("/materials/0", R"({"name": "paint", "alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [1, 0.5, 0],
        "pbrMetallicRoughness": {"baseColorFactor": [2, 0.5, 0, 0.75], "metallicFactor": 0},
        "extensions": {"KHR_materials_ior": {"ior": 9}, "KHR_materials_transmission": {"transmissionFactor": 0.5},
        "KHR_materials_clearcoat": {"clearcoatFactor": 1}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}}})");
    set("/extensionsUsed", R"(["KHR_materials_ior", "EXT_unheard_of", "EXT_unheard_of"])");
    const Model::NamedMaterial look = read().materials.at(0);
    CHECK(look.name == "paint");
    CHECK(look.material == test::material_of(MaterialType::pbr, {{"color", Color{1, 0.5, 0}},
                                                                 {"emission", Color{4, 2, 0}},
                                                                 {"roughness", 1},
                                                                 {"ior", 9},
                                                                 {"clearcoat", 1},
                                                                 {"clearcoat_roughness", 0},
                                                                 {"transmission", 0.5},
                                                                 {"single_sided", 1},
                                                                 {"vertex_colors", 1},
                                                                 {"alpha_mode", 1},
                                                                 {"alpha", 0.75},
                                                                 {"alpha_cutoff", 0.25}}));
    CHECK(warnings.size() == 1);
}

TEST_CASE_FIXTURE(Sample, "glTF: a texture has its sampler and transform, and an unused image is not read") {
    write_file(folder / "t.png", two_texels());
    use_image(R"({"uri": "t.png"})");
    set("/images/1", R"({"uri": "absent.png"})");
    set("/textures/0/sampler", "0");
    set("/samplers", R"([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])");
    document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"] = {
        {"rotation", std::numbers::pi / 2}, {"scale", {2, 3}}, {"offset", {10, 20}}, {"texCoord", 1}};
    Model model = read();
    const Texture texture = *model.materials.at(0).material.texture("color");
    CHECK(model.images.size() == 1);
    CHECK(texture.wrap_u == Wrap::clamp);
    CHECK(texture.wrap_v == Wrap::mirror);
    CHECK(texture.nearest);
    CHECK(texture.uv_set == 1);
    // A quarter turn anticlockwise takes right to up, which is -v, and down to right.
    CHECK(is_near({texture.transform * glm::vec3(1, 1, 1), 0}, {13, 18, 0}));
}

TEST_CASE_FIXTURE(Sample, "glTF: broken JSON is refused with its line, and a damaged GLB with its chunk") {
    check_refused("line 3 of its JSON: unexpected ']'", "{\n\"nodes\":\n[1,]}");
    check_refused("line 2 of its JSON: it is cut short", "{\n\"nodes");
    check_refused("1e999", R"({"scene": 1e999})");
    check_refused("nested", R"({"extras":)" + std::string(100'000, '[') + std::string(100'000, ']') + "}");
    document["buffers"][0]["byteLength"] = 49;
    std::string bytes = glb();
    check_refused("the binary chunk has 48 of its 49 bytes", bytes);
    check_refused("the chunk at byte 12 is not of the type JSON", bytes.replace(16, 4, "TEXT"));
}

TEST_CASE("glTF: a broken file's error names the cause") {
    const auto check = [](const std::string& pointer, const std::string& value, const char* cause) {
        Sample sample;
        write_file(sample.folder / "t.png", two_texels());
        write_file(sample.folder / "cut.png", two_texels().substr(0, 50));
        sample.use_image(R"({"uri": "t.png"})");
        sample.set(pointer, value);
        sample.check_refused(cause);
    };
    check("/asset/version", R"("1.0")", "only glTF 2");
    check("/extensionsRequired", R"(["ACME_secret"])", "requires the extension ACME_secret");
    check("/extras", std::string(300, '[') + std::string(300, ']'), "nested");
    check("/accessors/0/count", "-1", "accessors[0].count has the wrong type");
    check("/meshes/0/primitives/1", "{}", "meshes[0].primitives[1].attributes is missing");
    check("/nodes/1", "7", "nodes[1] is not an object");
    check("/nodes/0/mesh", "4294967296", "is out of range");
    check("/buffers/0/byteLength", "0", "buffers[0].byteLength must be 1 or more");
    check("/buffers/0/uri", R"("absent.bin")", "absent.bin");
    check("/buffers/0/uri", R"("https://models.invalid/a.bin")", R"(a.bin" is a URL)");
    check("/buffers/0/uri", "null", "buffer 0 has no uri");
    check("/buffers/0/byteLength", "4000", "buffer 0 is cut short");
    check("/bufferViews/0/byteOffset", "4", "buffer view 0 runs past");
    check("/bufferViews/0/byteStride", "4", "stride shorter");
    check("/accessors/0/count", "4611686018427387905", "accessor 0 (POSITION) runs past");
    check("/accessors/0/type", R"("VEC2")", "2 components");
    check("/meshes/0/primitives/0/attributes/NORMAL", "7", "accessor 7 is out of range");
    check("/meshes/0/primitives/0/material", "7", "material 7 is out of range");
    check("/nodes/0/mesh", "7", "mesh 7 is out of range");
    check("/nodes/0/scale", "[1]", "scale of node 0");
    check("/nodes", R"([{"mesh": 0}, {"children": [0, 1]}])", "node 1 is its own ancestor");
    check("/images/0/uri", R"("absent.png")", "absent.png");
    check("/images/0/uri", R"("cut.png")", "(cut.png): the file is cut short");
    check("/images/0/uri", R"("file:///gone.png")", "--allow-files");
    check("/images/0/uri", R"("data:image/png;base64,AAAA")", "image 0: a texture must be");
}

TEST_CASE("A TGA texture is turned top row first, and refused if it is cut") {
    const std::string file =
        packed<std::uint8_t>({0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 1, 2, 3, 4, 5, 6});
    CHECK(texels_of(*decode_texture(file, "t")) == std::vector<int>{6, 5, 4, 255, 3, 2, 1, 255});
    CHECK_THROWS_WITH_AS(decode_texture(file.substr(0, file.size() - 1), "t"), doctest::Contains("cut short"),
                         InputError);
}

}  // namespace
}  // namespace ibl::gltf_test
