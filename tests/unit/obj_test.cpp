#include <algorithm>
#include <numbers>
#include <span>

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include "core/text.hpp"
#include "polygon_test_support.hpp"
#include "support/material_of.hpp"

namespace ibl::test {
namespace {

struct ObjFiles : PolygonFiles {
    const std::string points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

    Mesh mesh(const std::string& text) { return read("m.obj", text).meshes.at(0); }

    Model with_material(const std::string& mtl) {
        write_file(folder / "m.mtl", "newmtl it\n" + mtl);
        return read("m.obj", "mtllib m.mtl\nusemtl it\n" + points + "f 1 2 3\n");
    }
    Model::NamedMaterial look(const std::string& mtl) { return with_material(mtl).materials.at(0); }

    /// An uncompressed TGA of one texel: blue, green, red and alpha.
    void write_texture(const std::string& name, const std::string& texel = "\3\2\1\4") const {
        write_file(folder / name, std::string("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08", 18) + texel);
    }
};

TEST_CASE_FIXTURE(ObjFiles, "OBJ: corners index each list on their own, from either end") {
    const Mesh read = mesh(
        "\xEF\xBB\xBFv 0 0 0\r\nv +2. 0 0 # note\r\nv 0 1e0 0\rvt .25 .125\nvt 1\nvn 0 0 2\n"
        "g a\nf -3/1/1 2/2/-1 \\\r\n 3/1/1\no b\nl 1 2\nf 1 2\nf 1/1/1 2/1/1 3/1/1");
    REQUIRE(read.positions.size() == 4);
    CHECK(read.triangles.at(1) == glm::uvec3(0, 3, 2));
    CHECK(read.positions[1] == glm::vec3(2, 0, 0));
    CHECK(read.uv_sets[0].at(0) == glm::vec2(0.25, 0.875));
    CHECK(read.uv_sets[0].at(1) == glm::vec2(1, 1));
    CHECK(read.normals.at(3) == glm::vec3(0, 0, 1));
    CHECK(read.colors.empty());
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: numbers halfway between two floats are rounded as tinyobjloader does") {
    std::string text;
    for (int i = 0; i < 300; ++i) {
        const int side = i % 2 == 0 ? 1 : -1;  // a model that lay far to one side would be moved to the origin
        text += fmt::format("v {} {} {}\n", side * (4'500'000.25 + i), 1'100'000.0625 + i, 1 + (2 * i + 1) * 0x1p-24);
        if (i % 3 == 2) text += "f -3 -2 -1\n";
    }
    tinyobj::ObjReader library;
    REQUIRE(library.ParseFromString(text, ""));
    const Mesh read = mesh(text);
    CHECK(std::ranges::equal(std::as_bytes(std::span(read.positions)),
                             std::as_bytes(std::span(library.GetAttrib().vertices))));
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: concave faces are covered once, from any corner and either side") {
    const std::string dart = "v 0 0 0\nv 10 1 0\nv 0 2 0\nv 9 1 0\n";
    for (const char* face : {"f 1 2 3 4", "f 2 3 4 1", "f 3 4 1 2", "f 4/ 1/ 2// 3//"}) {
        CHECK(front_and_back_area(mesh(dart + face)) == glm::vec2(1, 0));
    }
    CHECK(front_and_back_area(mesh(dart + "f 3 2 1 4")) == glm::vec2(0, 1));

    std::string saw = "v 0 0 0\nv 400 0 0\n";
    for (int x = 400; x >= 0; --x) saw += fmt::format("v {} {} 0\n", x, 1 + 2 * (x % 2));
    saw += "f";
    for (int corner = 1; corner <= 403; ++corner) saw += fmt::format(" {}", corner);
    CHECK(front_and_back_area(mesh(saw)) == glm::vec2(800, 0));
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: only faces of one smoothing group share normals") {
    const std::string fold = points + "v 0 0 5\n";
    CHECK(mesh(fold + "s off\nf 1 2 3\nf 1 4 2").normals.empty());
    const Mesh smooth = mesh(fold + "s 1\nf 1 2 3\nf 1 4 2");
    CHECK(glm::distance(smooth.normals.at(0), glm::normalize(glm::vec3(0, 1, 1))) < 1e-6);
    for (const char* other : {"2", "off"}) {
        const Mesh creased = mesh(fold + "s 1\nf 1 2 3\ns " + other + "\nf 1 4 2");
        CHECK(glm::distance(creased.normals.at(0), glm::vec3(0, 0, 1)) < 1e-6);
        CHECK(glm::distance(creased.normals.at(3), glm::vec3(0, 1, 0)) < 1e-6);
    }
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: vertex colours are sRGB on white") {
    for (const char* color : {"1 0.2 0", "255 51 0"}) {
        const auto model = read("m.obj", fmt::format("v 0 0 0 {0}\nv 1 0 0 {0}\nv 0 1 0 {0}\nf 1 2 3", color));
        CHECK(glm::distance(model.meshes.at(0).colors.at(2), glm::vec4(1, 0.0331048, 0, 1)) < 1e-5);
        CHECK(model.materials.at(0).material.color("color") == Color(1));
        CHECK(model.materials.at(0).material.number("vertex_colors") == 1);
    }
    CHECK(read("m.obj", points + "f 1 2 3").materials.at(0).material == Material());
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: each material has one mesh, and keeps its name without its .mtl") {
    write_file(folder / "my colours.mtl", "\xEF\xBB\xBFnewmtl deep red \r\nKd 1 0 0\r\nnewmtl idle\r\nmap_Kd gone.png");
    const auto model = read("m.obj", points +
                                         "usemtl deep red\nf 1 2 3\nusemtl lost\nf 1 2 3\nusemtl deep red\nf 3 2 1\n"
                                         "mtllib C:\\work\\my colours.mtl\nmtllib gone.mtl");
    REQUIRE(model.parts.size() == 2);
    CHECK(model.meshes.at(0).triangles.size() == 2);
    CHECK(model.materials.at(0).material.color("color") == Color(1, 0, 0));
    CHECK(model.materials.at(model.parts[1].material).name == "lost");
    CHECK(model.files.size() == 2);
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].find("gone.mtl") != std::string::npos);
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: .mtl values choose the material") {
    CHECK(look("").material == Material());
    CHECK(look("Kd 0.5\nKe 2 4 0\nKs 1 1 1\nillum 1").material ==
          material_of(MaterialType::diffuse, {{"color", Color(0.5)}, {"emission", Color{2, 4, 0}}}));
    CHECK(look("Ks 1 1 1\nNs 250\nNi 2").material == material_of(MaterialType::pbr, {{"roughness", 0.5}, {"ior", 2}}));
    CHECK(look("Pr 0\nPm 1\nNs 250").material == material_of(MaterialType::pbr, {{"metallic", 1}, {"roughness", 0}}));
    CHECK(look("illum 4\nNi 1").material == Material());

    const auto glass = look("illum 4\nd 0.25\nNi 2\nTf 1 0.5 1");
    CHECK(glass.material == material_of(MaterialType::glass, {{"color", Color{1, 0.5, 1}}, {"ior", 2}}));
    CHECK(glass.material.number("alpha_mode") == static_cast<float>(AlphaMode::opaque));
    const auto veil = look("Tr 0.25");
    CHECK(veil.material.number("alpha_mode") == static_cast<float>(AlphaMode::blend));
    CHECK(veil.material.number("alpha") == 0.75F);
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: textures and their options") {
    std::filesystem::create_directory(folder / "maps");
    write_texture("maps/a b.tga");
    auto model = with_material(
        "map_Kd -s 2 4 -o 0.5 0.25 -clamp on maps\\a b.tga\nmap_d maps\\a b.tga\n"
        "map_Ke maps/a b.tga\nnorm -bm 2 maps/a b.tga");
    CHECK(model.images.size() == 1);
    CHECK(model.files.size() == 3);
    const Material& material = model.materials.at(0).material;
    CHECK(
        material.values() ==
        material_of(MaterialType::diffuse, {{"color", 1}, {"emission", 1}, {"normal", 2}, {"alpha_mode", 2}}).values());
    REQUIRE(material.textures().size() == 4);
    CHECK(material.texture("alpha")->channel == 3);
    CHECK_FALSE(material.texture("normal")->srgb);
    const Texture color = *material.texture("color");
    CHECK(color.wrap_v == Wrap::clamp);
    // The file's (1, 0.125) goes to (2.5, 0.75).
    CHECK(color.transform * glm::vec3(1, 1 - 0.125, 1) == glm::vec2(2.5, 1 - 0.75));

    CHECK_THROWS_WITH_AS(look("map_Kd gone.png"), doctest::Contains("\"gone.png\" is missing"), InputError);
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: a face of 50,000 corners is covered once, whatever its shape") {
    constexpr int count = 50'000;
    constexpr double turn = 2 * std::numbers::pi;
    const auto polar = [](double radius, double angle) {
        return radius * glm::dvec2(std::cos(angle), std::sin(angle));
    };
    const auto check_covered = [&](const auto& corner) {
        std::string text;
        std::string face = "f";
        double area = 0;
        for (int i = 0; i < count; ++i) {
            const glm::dvec2 p = corner(i);
            const glm::dvec2 q = corner((i + 1) % count);
            text += fmt::format("v {:.6f} {:.6f} 0\n", p.x, p.y);
            face += fmt::format(" {}", i + 1);
            area += (p.x * q.y - p.y * q.x) / 2;
        }
        const glm::vec2 covered = front_and_back_area(mesh(text + face));
        CHECK(covered.x == doctest::Approx(area).epsilon(1e-3));
        CHECK(covered.y < 1e-6);
    };
    check_covered([&](int i) { return polar(1, turn * i / count); });
    check_covered([&](int i) { return polar(i % 2 == 0 ? 1 : 0.9, turn * i / count); });
    check_covered([&](int i) {  // a strip that winds outwards and back
        const double laps = 20.0 * std::min(i, count - 1 - i) / count;
        return polar(laps + (i < count / 2 ? 1.5 : 1), turn * laps);
    });
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: a normal that is not finite is made anew") {
    for (const std::string word : {"nan", "-NaN", "-nan(ind)", "inf", "1.#QNAN0", "-1.#IND00", "1.#INF"}) {
        const Mesh read = mesh(points + fmt::format("vn 0 1 0\nvn 0 {0} {0}\nvn 1 0 0\nf 1//1 2//2 3//3", word));
        CHECK(std::ranges::equal(read.normals, std::vector<glm::vec3>{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}));
    }
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: both files as editors and locales save them") {
    const std::u16string obj =
        u"MTLLIB BL\u00C4TTER.MTL\r\nUseMtl gr\u00FCn\rV\t0 0 0\nv 1,5 \\ \r\n0 0\nv 0 1 0\nF 1 2 3";
    const std::u16string mtl = u"NEWMTL\tgr\u00FCn\r\tkd 0,25 \\\r\n 0,5 1 # leaf\r\n";
    const auto saved = [](const std::u16string& text, const std::string& mark) {
        std::string bytes = mark;
        for (const char16_t unit : text) {
            if (mark == "\xFE\xFF") bytes += '\0';
            bytes += mark.size() == 3 ? character_text(unit) : std::string(1, static_cast<char>(unit));
            if (mark == "\xFF\xFE") bytes += '\0';
        }
        return bytes;
    };
    const std::array<std::string, 4> marks{"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"};
    for (const std::string& mtl_mark : marks) {
        write_file(folder / "bl\xC3\xA4tter.mtl", saved(mtl, mtl_mark));
        for (const std::string& obj_mark : marks) {
            const Model model = read("m.obj", saved(obj, obj_mark));
            CHECK(model.meshes.at(0).positions.at(1) == glm::vec3(1.5, 0, 0));
            CHECK(model.materials.at(0).name == "gr\xC3\xBCn");
            CHECK(model.materials.at(0).material.color("color") == Color(0.25, 0.5, 1));
        }
    }
    CHECK(warnings.empty());
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: .mtl values as scanners and Blender mean them") {
    const auto material = [&](const std::string& mtl) { return look(mtl).material; };
    CHECK(material("Tr 1.000000") == Material());
    CHECK(material("Tr 1\nd 0.5").number("alpha") == 0.5F);
    CHECK(material("Kd 255 51 0").color("color") == Color(1, 0.2F, 0));
    CHECK(material("Kd 0 0 0\nKs 1 0.5 0.5\nillum 5") ==
          material_of(MaterialType::pbr, {{"color", Color{1, 0.5, 0.5}}, {"metallic", 1}, {"roughness", 0}}));
    CHECK(material("illum 6\nd 0.5").type() == MaterialType::glass);

    const std::string blender = "Ns 250\nKa 0.75 0.75 0.75\nKs 0.5 0.5 0.5\nKe 0 0 0\nNi 1.5\n";
    CHECK(material(blender + "d 1\nillum 2") == Material(MaterialType::pbr));
    CHECK(material(blender + "d 1\nillum 3") == material_of(MaterialType::pbr, {{"metallic", 0.75}}));
    CHECK(material(blender + "d 0.5\nillum 9") == material_of(MaterialType::pbr, {{"alpha", 0.5}, {"alpha_mode", 2}}));
    CHECK(material(blender + "d 0.5\nillum 6") ==
          material_of(MaterialType::pbr, {{"metallic", 0.75}, {"alpha", 0.5}, {"alpha_mode", 2}}));

    CHECK(material("Pr 0.5\nPc 0\nPcr 0.5\nPs 0\naniso 0\nanisor 0.5") == Material(MaterialType::pbr));
    const Material layered = material("Pc 1\nPcr 0.25\nPs 0.5\naniso 0.75\nanisor 0.25");
    CHECK(layered.number("clearcoat_roughness") == 0.25F);
    CHECK(layered.color("sheen_color") == Color(0.5));
    CHECK(layered.number("anisotropy_rotation") == 90);

    for (const char* line : {"Kd 1 nan 1", "Ke inf", "Kd 1 1 1.#QNAN", "Kd 1 1", "d half"})
        CHECK_THROWS_WITH_AS(look(line), doctest::Contains("m.mtl:2: material \"it\""), InputError);
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: what an image holds decides what a bump or a mask is") {
    write_texture("normals.tga", "\xFF\x80\x80\xFF");
    write_texture("grey.tga", "\xC9\xC9\xC9\xFF");
    write_texture("brick.tga", "\x20\x30\xA0\x80");
    const Material tilted = look("map_Bump -bm 0,5 normals.tga").material;
    CHECK(tilted.texture("normal") != nullptr);
    CHECK(tilted.values() == material_of(MaterialType::diffuse, {{"normal", 0.5}}).values());
    for (const char* line : {"bump grey.tga -bm 2", "MAP_BUMP -imfchan l -bm 2 brick.tga # note"}) {
        const Material raised = look(line).material;
        CHECK(raised.texture("normal") == nullptr);
        CHECK(raised.texture("bump") != nullptr);
        CHECK(raised.number("bump_height") == 0.02F);
    }
    const auto channel_of = [&](Parameter parameter, const std::string& mtl) {
        const Material material = look(mtl).material;
        REQUIRE(material.texture(parameter) != nullptr);
        CHECK_FALSE(material.texture(parameter)->srgb);
        CHECK(material.number(parameter) == 1);
        return material.texture(parameter)->channel;
    };
    CHECK(channel_of("alpha", "map_Kd brick.tga\nmap_d grey.tga") == 0);
    CHECK(channel_of("alpha", "map_d brick.tga") == 3);
    CHECK(channel_of("roughness", "map_Pr grey.tga") == 0);
    CHECK(channel_of("metallic", "Pm 0\nmap_Pm -imfchan b grey.tga") == 2);
    CHECK(channel_of("roughness", "map_ORM grey.tga") == 1);
    CHECK(channel_of("roughness", "Ka 1\nKs 0.5\nKe 0\nNi 1.5\nd 1\nNs 250\nmap_Ns grey.tga") == 0);
    CHECK(warnings.empty());
    CHECK(look("bump gone.png").material == Material());
    CHECK(warnings.at(0).find("\"gone.png\" is missing") != std::string::npos);
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: a texture is found as Windows would find it") {
    write_texture("Maps/old wood.v2 b.tga");
    for (const std::string name : {"maps/OLD WOOD.v2 b.TGA", R"(C:\My Scans\maps\Old Wood.v2 b.tga)",
                                   R"(".\MAPS\\old wood.v2 b.tga")", "//Maps/old wood.v2 b.tga"}) {
        CHECK(std::filesystem::equivalent(with_material("map_Kd -blendu off -mm 0 1 " + name).files.at(2),
                                          folder / "Maps/old wood.v2 b.tga"));
    }
}

TEST_CASE_FIXTURE(ObjFiles, "OBJ: faults name their line") {
    const auto refused = [&](const std::string& line, const std::string& cause) {
        check_refused("m.obj", points + line + "\nf 1 2 3\n", "m.obj:4: " + cause);
    };
    refused("f 1 2 4", "vertex index 4 is out of range");
    refused("f 1 2 0", "vertex index 0 is out of range");
    refused("f 1 2 -4", "vertex index -4 is out of range");
    refused("f 1 2 4294967297", "vertex index 4294967297 is out of range");
    refused("f 1/1 2/1 3/1", "texture coordinate index 1 is out of range");
    refused("f 1//1 2//1 3//1", "normal index 1 is out of range");
    refused("f 1 2 3x", "\"3x\" is not a corner");
    refused("v 1 2", "a vertex has 2 of its 3 numbers");
    for (const std::string word : {"nan", "-inf", "1e39", "1,5,2", "1,000.5", "1.#QNAN"})
        refused("v 0 0 " + word, '"' + word + "\" in a vertex");
    refused("v 0 0 0 1 nan 1", "\"nan\" in a vertex");
    check_refused("m.obj", points, "no faces");
    check_refused("m.obj", "\xFF\xFE\x01\xD8vv", "UTF-16");
}

}  // namespace
}  // namespace ibl::test
