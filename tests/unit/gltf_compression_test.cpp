// The libraries' own encoders compress a known mesh, and the reader must give it back.

#include <set>

#include <doctest/doctest.h>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "ibl/error.hpp"
#include "model/model.hpp"
#include "support/paths.hpp"

namespace ibl::gltf_compression_test {
namespace {

using nlohmann::json;
using Point = std::array<float, 3>;

constexpr std::array<Point, 4> tetrahedron{{{1, 1, 1}, {2, -1, -1}, {-1, 3, -1}, {-1, -1, 4}}};
constexpr std::array<unsigned, 12> faces{0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};

/// Each starts at its least corner, since encoders reorder and turn triangles.
using Triangles = std::multiset<std::array<Point, 3>>;

void add_triangle(Triangles& all, std::array<Point, 3> corners) {
    std::ranges::rotate(corners, std::ranges::min_element(corners));
    all.insert(corners);
}

void check_is_tetrahedron(const Mesh& mesh) {
    Triangles expected;
    for (std::size_t i = 0; i < faces.size(); i += 3)
        add_triangle(expected, {tetrahedron[faces[i]], tetrahedron[faces[i + 1]], tetrahedron[faces[i + 2]]});
    const auto point = [&](unsigned i) { return Point{mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z}; };
    Triangles found;
    for (const glm::uvec3& corners : mesh.triangles)
        add_triangle(found, {point(corners.x), point(corners.y), point(corners.z)});
    CHECK((found == expected));
}

struct PackedFile {
    test::ScratchFolder folder;
    std::string buffer;
    json document = json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "buffers": [{"uri": "b.bin"}],
        "accessors": [{"type": "VEC3", "componentType": 5126, "count": 4},
                      {"type": "SCALAR", "componentType": 5125, "count": 12}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]})");

    json& at(const std::string& pointer) { return document[json::json_pointer(pointer)]; }

    Model read() {
        at("/buffers/0/byteLength") = buffer.size();
        write_file(folder / "b.bin", buffer);
        write_file(folder / "m.gltf", document.dump());
        return read_gltf(folder / "m.gltf", [](const std::string& warning) { FAIL(warning); });
    }
    void check_refused(const char* cause) { CHECK_THROWS_WITH_AS(read(), doctest::Contains(cause), InputError); }
};

/// The first attribute's bytes are a colour that follows the position.
struct DracoFile : PackedFile {
    explicit DracoFile(int method, bool with_metadata = false) {
        draco::TriangleSoupMeshBuilder builder;
        builder.Start(4);
        const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
        const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
        const auto shade = [](unsigned i) {
            return std::array{static_cast<std::uint8_t>(51 * (tetrahedron[i][0] + 1)), std::uint8_t{}, std::uint8_t{}};
        };
        for (std::size_t i = 0; i < faces.size(); i += 3) {
            const draco::FaceIndex face(static_cast<unsigned>(i / 3));
            const auto [a, b, c] = std::array{faces[i], faces[i + 1], faces[i + 2]};
            builder.SetAttributeValuesForFace(position, face, &tetrahedron[a], &tetrahedron[b], &tetrahedron[c]);
            builder.SetAttributeValuesForFace(color, face, shade(a).data(), shade(b).data(), shade(c).data());
        }
        const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
        if (with_metadata) {
            auto metadata = std::make_unique<draco::GeometryMetadata>();
            metadata->AddEntryString("name", "tetrahedron");
            mesh->AddMetadata(std::move(metadata));
        }
        draco::Encoder encoder;
        encoder.SetEncodingMethod(method);
        draco::EncoderBuffer stream;
        REQUIRE(encoder.EncodeMeshToBuffer(*mesh, &stream).ok());
        buffer.assign(stream.data(), stream.size());

        document["extensionsUsed"] = document["extensionsRequired"] = json::array({"KHR_draco_mesh_compression"});
        at("/bufferViews/0") = {{"buffer", 0}, {"byteLength", buffer.size()}};
        at("/accessors/2") = {{"type", "VEC3"}, {"componentType", 5121}, {"count", 4}, {"normalized", true}};
        at("/meshes/0/primitives/0/attributes/COLOR_0") = 2;
        use() = {{"bufferView", 0}, {"attributes", {{"POSITION", position}, {"COLOR_0", color}}}};
    }

    json& use() { return at("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression"); }
};

struct MeshoptFile : PackedFile {
    explicit MeshoptFile(const std::string& index_mode = "TRIANGLES", bool is_filtered = false) {
        document["extensionsUsed"] = document["extensionsRequired"] = json::array({"EXT_meshopt_compression"});
        at("/buffers/1") = {{"byteLength", 96}};
        std::array<Point, 4> stored = tetrahedron;
        if (is_filtered) {
#if MESHOPTIMIZER_VERSION >= 200
            meshopt_encodeFilterExp(stored.data(), 4, sizeof(Point), 15, tetrahedron[0].data(),
                                    meshopt_EncodeExpSharedVector);
#else
            meshopt_encodeFilterExp(stored.data(), 4, sizeof(Point), 15, tetrahedron[0].data());
#endif
        }
        std::array<unsigned char, 4096> bytes{};
        const auto add = [&](int view, std::size_t size, int count, int stride, const std::string& mode) {
            at("/accessors/" + std::to_string(view))["bufferView"] = view;
            document["bufferViews"].push_back({{"buffer", 1}, {"byteOffset", 48 * view}, {"byteLength", 48}});
            use(view) = {{"buffer", 0},    {"byteOffset", buffer.size()}, {"byteLength", size},
                         {"count", count}, {"byteStride", stride},        {"mode", mode}};
            buffer.append(reinterpret_cast<const char*>(bytes.data()), size);
        };
        add(0, meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), stored.data(), 4, 12), 4, 12, "ATTRIBUTES");
        if (is_filtered) use(0)["filter"] = "EXPONENTIAL";
        const std::size_t size = index_mode == "TRIANGLES"
                                     ? meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), faces.data(), 12)
                                     : meshopt_encodeIndexSequence(bytes.data(), bytes.size(), faces.data(), 12);
        add(1, size, 12, 4, index_mode);
    }

    json& use(int view) { return at("/bufferViews/" + std::to_string(view) + "/extensions/EXT_meshopt_compression"); }
};

TEST_CASE("Draco: both methods give the mesh back, with its attributes") {
    for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
        for (const bool with_metadata : {false, true}) {
            const Model model = DracoFile(method, with_metadata).read();
            const Mesh& mesh = model.meshes.at(0);
            check_is_tetrahedron(mesh);
            REQUIRE(mesh.colors.size() == mesh.positions.size());
            for (std::size_t i = 0; i < mesh.colors.size(); ++i)
                CHECK(mesh.colors[i].r == doctest::Approx((mesh.positions[i].x + 1) / 5));
        }
    }
}

TEST_CASE("Draco: a stream that is cut anywhere, or lacks an attribute, is refused") {
    DracoFile file(draco::MESH_EDGEBREAKER_ENCODING);
    file.use()["attributes"]["COLOR_0"] = 7;
    file.check_refused("the Draco stream in buffer view 0 has no attribute 7");
    for (std::size_t length = 0; length < file.buffer.size(); ++length) {
        file.at("/bufferViews/0/byteLength") = length;
        file.check_refused("the Draco stream in buffer view 0 is damaged or cut short");
    }
}

TEST_CASE("Draco: what a stream claims is checked before it is decoded") {
    // The count of triangles follows the header, or else a method and the count of vertices.
    for (const auto& [method, place] : {std::pair{draco::MESH_SEQUENTIAL_ENCODING, std::size_t{11}},
                                        std::pair{draco::MESH_EDGEBREAKER_ENCODING, std::size_t{13}}}) {
        DracoFile file(method);
        REQUIRE(file.buffer[place] == 4);
        file.buffer[place] = 100;
        file.check_refused("claims 100 triangles and 4 vertices, but its primitive has 12 indices");
        file.buffer.replace(place, 1, "\x80\x80\x80\x80\x04");
        file.check_refused("claims 1073741824 triangles and 4 vertices, which takes the file past the limit");
    }
}

TEST_CASE("meshopt: each mode gives the mesh back, and a fallback is never opened") {
    check_is_tetrahedron(MeshoptFile("TRIANGLES").read().meshes.at(0));
    MeshoptFile file("INDICES", true);
    file.at("/buffers/1/uri") = "absent.bin";
    file.at("/buffers/1/extensions/EXT_meshopt_compression/fallback") = true;
    check_is_tetrahedron(file.read().meshes.at(0));
}

TEST_CASE("meshopt: a broken stream's error names the cause") {
    const auto check = [](int view, const json& change, const char* cause, std::uint64_t length = 48) {
        MeshoptFile file;
        file.use(view).update(change);
        file.document["bufferViews"][static_cast<std::size_t>(view)]["byteLength"] = length;
        file.check_refused(cause);
    };
    check(0, {{"byteLength", 40}}, "the meshopt stream of buffer view 0 is damaged or cut short");
    check(1, {{"byteOffset", 0}}, "the meshopt stream of buffer view 1 is damaged or cut short");
    check(0, {{"byteLength", 9999}}, "runs past the end of buffer 0");
    check(0, {{"buffer", 1}}, "runs past the end of buffer 1");
    check(0, {{"count", 5}}, "claims 5 elements of 12 bytes, but the view has 48");
    check(0, {{"count", 100'000'000}}, "claims 1200000000 bytes, more than its own", 1'200'000'000);
    check(0, {{"count", 1'000'000'000}}, "more than the limit of", 12'000'000'000);
    check(0, {{"byteStride", 0}}, "byteStride of 0, which ATTRIBUTES does not allow");
    check(1, {{"byteStride", 8}}, "byteStride of 8, which TRIANGLES does not allow");
    check(1, {{"count", 11}}, "no whole triangles");
    check(0, {{"filter", "OCTAHEDRAL"}}, "byteStride of 12, which OCTAHEDRAL does not allow");
    check(0, {{"filter", "QUATERNION"}}, "byteStride of 12, which QUATERNION does not allow");
    check(1, {{"filter", "EXPONENTIAL"}}, "which indices cannot have");
    check(0, {{"filter", "FINE"}}, "unknown filter \"FINE\"");
    check(0, {{"mode", "QUADS"}}, "unknown mode \"QUADS\"");
    check(0, {{"mode", 1}}, "bufferViews[0].extensions.EXT_meshopt_compression.mode has the wrong type");
}

}  // namespace
}  // namespace ibl::gltf_compression_test
