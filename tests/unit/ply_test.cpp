#include <algorithm>
#include <bit>

#include "model/ply/parser.hpp"
#include "polygon_test_support.hpp"

namespace ibl::test {
namespace {

std::string ascii_ply(const std::string& body, const std::string& vertices = "3") {
    return "ply\nformat ascii 1.0\nelement vertex " + vertices +
           "\nproperty float x\nproperty float y\nproperty float z\n"
           "element face 1\nproperty list uchar int vertex_indices\nend_header\n" +
           body;
}

/// One triangle with every type of number, and its face first.
std::string binary_ply(std::endian order) {
    std::string bytes = std::string("ply\nformat binary_") + (order == std::endian::big ? "big" : "little") +
                        "_endian 1.0\nelement face 1\nproperty list ushort uint vertex_index\nproperty int flags\n"
                        "element vertex 3\nproperty short z\nproperty double x\nproperty float32 y\n"
                        "property char s\nproperty uint8 t\nend_header\n";
    const auto put = [&]<class... Number>(Number... numbers) {
        const auto put_one = [&](auto stored) {
            if (order != std::endian::native) std::ranges::reverse(stored);
            bytes.append(stored.data(), stored.size());
        };
        (put_one(std::bit_cast<std::array<char, sizeof(Number)>>(numbers)), ...);
    };
    put(std::uint16_t{3}, 2U, 0U, 1U, -1);
    for (const double x : {0.0, 1.5, -2.5}) put(std::int16_t{-300}, x, 0.25F, std::int8_t{-2}, std::uint8_t{200});
    return bytes;
}

TEST_CASE_FIXTURE(PolygonFiles, "PLY: text with every attribute, a concave face and other elements") {
    const auto model = read("m.ply",
                            "ply\r\nformat ascii 1.0\r\ncomment end_header\r\nelement edge 1\r\n"
                            "property list uchar int ends\r\nelement vertex 4\r\nproperty float x\r\n"
                            "property float y\r\nproperty float z\r\nproperty float nx\r\nproperty float ny\r\n"
                            "property float nz\r\nproperty float u\r\nproperty float v\r\nproperty uchar red\r\n"
                            "property uchar green\r\nproperty float blue\r\nelement face 1\r\n"
                            "property list uchar int vertex_indices\r\nend_header\r\n2 0 1\r\n"
                            "0 0 0 0 0 1 .5 .25 255 51 .5\r\n10 1 0 0 0 1 0 0 0 0 0\r\n0 2 0 0 0 1 0 0 0 0 0\r\n"
                            "9 1 0 0 1 0 0 0 0 0 0\r\n4 0 1 2 3");
    const Mesh& mesh = model.meshes.at(0);
    CHECK(front_and_back_area(mesh) == glm::vec2(1, 0));
    CHECK(mesh.normals.at(3) == glm::vec3(0, 1, 0));
    CHECK(mesh.uv_sets[0].at(0) == glm::vec2(0.5, 0.75));
    CHECK(glm::distance(mesh.colors.at(0), glm::vec4(1, 0.0331048, 0.5, 1)) < 1e-5);
    CHECK(model.materials.at(0).material.color("color") == Color(1));
    CHECK(model.materials.at(0).material.number("vertex_colors") == 1);
    CHECK(model.parts.size() == 1);
}

TEST_CASE_FIXTURE(PolygonFiles, "PLY: binary of both byte orders") {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        const auto model = read("m.ply", binary_ply(order));
        const Mesh& mesh = model.meshes.at(0);
        CHECK(mesh.triangles.at(0) == glm::uvec3(2, 0, 1));
        CHECK(mesh.positions.at(2) == glm::vec3(-2.5, 0.25, -300));
        CHECK(mesh.uv_sets[0].at(2) == glm::vec2(-2, 1 - 200));
        CHECK(mesh.normals.empty());
        CHECK(model.materials.at(0).material == Material());
    }
}

TEST_CASE("PLY: a file is refused wherever it is cut") {
    for (const std::string& whole : {binary_ply(std::endian::big), ascii_ply("0 0 0\n1 0 0\n0 1 0\n3 0 1 2")}) {
        for (std::size_t size = 0; size < whole.size(); ++size) {
            CHECK_THROWS_AS(parse_ply(whole.substr(0, size), "m.ply"), InputError);
        }
    }
}

TEST_CASE_FIXTURE(PolygonFiles, "PLY: faults name their cause") {
    const auto refused = [&](const std::string& text, const std::string& cause) {
        check_refused("m.ply", text, cause);
    };
    const std::string points = "0 0 0\n1 0 0\n0 1 0\n";
    refused(ascii_ply(points + "3 0 1 3"), "m.ply: element \"face\", number 0: vertex index 3 is out of range");
    refused(ascii_ply(points + "3 0 1 -1"), "vertex index -1 is out of range");
    refused(ascii_ply(points + "3 0 1 1.5"), "not a whole number");
    refused(ascii_ply(points + "4000000000 0 1 2"), "cut short");
    refused(ascii_ply("0 0 0\n1 nan 0\n0 1 0\n3 0 1 2"), "number 1: y is not finite");
    refused(ascii_ply("0 0 0\n1 one 0\n0 1 0\n3 0 1 2"), "\"one\" is not a number");
    refused(ascii_ply(points, "18446744073709551615"), "no room for 18446744073709551615");
    refused(ascii_ply(points, "-3"), "m.ply:3: \"-3\" is not a count");
    refused(
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nproperty int y\nproperty int z\nend_header\n0 0 0",
        "point cloud");
    refused("solid cube", "not a PLY file");
}

}  // namespace
}  // namespace ibl::test
