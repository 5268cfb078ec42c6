#include <numbers>
#include <random>

#include <doctest/doctest.h>
#include <glm/gtc/matrix_transform.hpp>

#include "job/shot/shot.hpp"
#include "prepare/map.hpp"
#include "support/material_of.hpp"
#include "support/probe.hpp"
#include "support/render.hpp"

namespace ibl::test {
namespace {

using glm::dvec3;

using SharedImage = std::shared_ptr<const TextureImage>;

SharedImage image_of(int width, const BulkVector<std::uint8_t>& rgba) {
    return std::make_shared<TextureImage>(width, static_cast<int>(rgba.size()) / 4 / width, rgba);
}

Material textured(Material material, Parameter parameter, const SharedImage& image, int channel = 0,
                  Texture texture = {.nearest = true}) {
    texture.image = image;
    return material.set_texture(parameter, as_texture_of(parameter, texture, channel));
}

Image render_built(Scene scene, Image map = constant_map(Color(1)), const KernelFormRequest& form = {}) {
    // One set of features for all these scenes, so that the kernels are built once.
    scene.materials.push_back(
        textured(material_of(MaterialType::pbr, {{"emission", 1}, {"transmission", 1}, {"alpha_mode", 1}}), "color",
                 image_of(1, {255, 255, 255, 255})));
    const Observer observer;
    LoadedMap loaded = load_map(device(), {std::move(map), "map"}, form, observer.warn);
    return render_shot(engine(), {scene, loaded}, {}, observer).image;
}

/// A closed ball of few faces, with the true sphere's normals.
Mesh coarse_ball(int rings) {
    Mesh mesh;
    const auto around = static_cast<unsigned>(2 * rings);
    for (int ring = 0; ring <= rings; ++ring) {
        for (unsigned i = 0; i < around; ++i) {
            const dvec3 direction = direction_at({static_cast<double>(i) / around, static_cast<double>(ring) / rings});
            mesh.positions.emplace_back(ring % rings == 0 ? dvec3(0, direction.y, 0) : direction);
            const unsigned here = ring * around + i;
            const unsigned next = ring * around + (i + 1) % around;
            if (ring > 0 && ring < rings) mesh.triangles.emplace_back(here, next, here + around);
            if (ring < rings - 1) mesh.triangles.emplace_back(next, next + around, here + around);
        }
    }
    mesh.normals = mesh.positions;
    return mesh;
}

Mesh card() {
    Mesh mesh{.positions = {{-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}}, .triangles = {{0, 1, 2}, {0, 2, 3}}};
    mesh.uv_sets[0] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    return mesh;
}

/// The card fills the default orthographic view, with the image's corners in the picture's.
Scene card_scene(const Material& material, int size = 2, const Mesh& mesh = card()) {
    return {.camera = {.type = Projection::orthographic},
            .film = {.width = size, .height = size, .filter = PixelFilter::box},
            .materials = {material},
            .instances = {{}},
            .meshes = {std::make_shared<Mesh>(mesh)}};
}

/// Random spheres, and a soup of triangles both merged and instanced. Each has a colour that tells it apart.
class Clutter {
public:
    explicit Clutter(unsigned spheres) : random_(spheres) {
        for (unsigned i = 0; i < spheres; ++i)
            scene.spheres.push_back({{.material = new_material()}, point(), 0.01 + 0.03 * std::abs(point().x)});
        for (std::uint32_t mesh = 0; mesh < 3; ++mesh) {
            const auto shared = std::make_shared<Mesh>();
            scene.meshes.push_back(shared);
            Mesh& soup = *shared;
            for (unsigned i = 0; i < 200; ++i) {
                const dvec3 center = point();
                for (int corner = 0; corner < 3; ++corner) soup.positions.emplace_back(center + 0.15 * point());
                soup.triangles.emplace_back(3 * i, 3 * i + 1, 3 * i + 2);
            }
        }
        for (const std::uint32_t mesh : {0, 1, 2, 2, 2}) {
            const glm::dmat4 turned = glm::rotate(glm::translate(glm::dmat4(1), 0.2 * point()), 3 * point().x, point());
            scene.transforms.push_back(glm::scale(turned, {-1, 0.7, 1.2}));
            scene.instances.push_back(
                {{.material = new_material(), .transform = static_cast<std::uint32_t>(scene.transforms.size() - 1)},
                 mesh});
        }
    }

    /// The red of what a ray from the camera meets first, by testing everything in doubles; 1 for the sky.
    float brute_force(const dvec3& direction) const {
        std::pair<double, float> nearest{1e30, 1.0F};
        const auto consider = [&](double distance, const Object& object) {
            if (distance > 0 && distance < nearest.first)
                nearest = {distance, scene.materials[object.material].color("color").r};
        };
        const dvec3 origin = scene.camera.position;
        for (const Sphere& sphere : scene.spheres) {
            const dvec3 offset = sphere.center - origin;
            const double along = glm::dot(offset, direction);
            consider(along - std::sqrt(sphere.radius * sphere.radius + along * along - glm::dot(offset, offset)),
                     sphere);
        }
        for (const MeshInstance& instance : scene.instances) {
            const Mesh& mesh = *scene.meshes[instance.mesh];
            const auto corner = [&](unsigned i) {
                return dvec3(scene.transforms[instance.transform] * glm::dvec4(mesh.positions[i], 1));
            };
            for (const glm::uvec3& triangle : mesh.triangles) {
                const dvec3 a = corner(triangle.x);
                const dvec3 solved =
                    glm::inverse(glm::dmat3(corner(triangle.y) - a, corner(triangle.z) - a, -direction)) * (origin - a);
                if (solved.x >= 0 && solved.y >= 0 && solved.x + solved.y <= 1) consider(solved.z, instance);
            }
        }
        return nearest.second;
    }

    Scene scene{.camera = {.position = {0, 0, 3}},
                .film = {.width = 48, .height = 48},
                .render = {.integrator = Integrator::raycast}};

private:
    dvec3 point() {
        const auto next = [&] { return static_cast<double>(random_()) / 0x1p31 - 1; };
        return dvec3{next(), next(), next()};
    }
    std::uint32_t new_material() {
        scene.materials.push_back(
            material_of(MaterialType::diffuse, {{"color", Color(static_cast<float>(scene.materials.size()) / 1000)}}));
        return static_cast<std::uint32_t>(scene.materials.size() - 1);
    }

    std::mt19937 random_;
};

TEST_CASE("one cluster, many clusters and the tree all find the same hits as brute force") {
    for (const unsigned spheres : {20, 21, 200, 900}) {
        CAPTURE(spheres);
        const Clutter clutter(spheres);
        const Image expected = paint(48, 48, [&](glm::dvec2 uv) {
            return Color(clutter.brute_force(
                glm::normalize(dvec3((2 * uv.x - 1), (1 - 2 * uv.y), -1 / std::tan(std::numbers::pi / 9)))));
        });
        for (const int lanes : {1, 8, 16}) {
            CHECK(largest_difference(render_built(clutter.scene, constant_map(Color(1)), {.lanes = lanes}), expected) <
                  1e-5F);
        }
    }
}

TEST_CASE("rays that are not numbers hit nothing") {
    Clutter clutter(900);
    clutter.scene.camera.up = {0, 0, 1};  // along the view, which leaves the camera no right-hand side
    clutter.scene.environment.visible = false;
    CHECK(std::ranges::max(render_built(clutter.scene).alpha) == 0);
}

TEST_CASE("a closed mesh lets in no light, merged or instanced, at any scale") {
    for (const double size : {1e-4, 1.0, 1e5}) {
        for (const std::size_t uses : {1, 2}) {
            CAPTURE(size);
            CAPTURE(uses);
            Scene scene{
                .camera = {.type = Projection::panorama, .position = dvec3(3 * size), .target = dvec3(3, 3, 0) * size},
                .film = {.width = 64, .height = 32},
                .render = {.samples = 16},
                .materials = {Material().set("color", 1)},
                .meshes = {std::make_shared<Mesh>(coarse_ball(5))}};
            for (std::uint32_t use = 1; use <= uses; ++use) {
                scene.transforms.push_back(glm::scale(
                    glm::rotate(glm::translate(glm::dmat4(1), dvec3(3 * size * use)), 0.7, {1, 2, 3}), dvec3(size)));
                scene.instances.push_back({{.transform = use}});
            }
            CHECK(largest_difference(render_built(scene, compass_map()), Color(0)) == 0);
        }
    }
}

TEST_CASE("a coarse ball with smooth normals vanishes in a furnace, and has no dark steps at the shadow line") {
    Scene scene{.camera = {.type = Projection::orthographic, .view_height = 1},
                .film = {.width = 16, .height = 16, .filter = PixelFilter::box},
                .render = {.samples = 256, .max_bounces = 64},
                .materials = {Material().set("color", 1)},
                .instances = {{}},
                .meshes = {std::make_shared<Mesh>(coarse_ball(7))}};
    CHECK(largest_difference(render_built(scene), Color(1)) < 0.01F);

    // Under a small sun at +X a white ball shows the x of its normal, which here is the x of the point.
    const Image sun = paint(256, 129, [](glm::dvec2 uv) { return Color(direction_at(uv).x > 0.9997 ? 1 : 0); });
    const Image lit = render_built(scene, sun);
    for (int y = 0; y < 16; ++y) {
        const float per_x = pixel(lit, 15, y).r / 7.5F;
        for (int x = 9; x < 15; ++x) CHECK(pixel(lit, x, y).r / per_x == doctest::Approx(x - 7.5).epsilon(0.15));
    }
}

TEST_CASE("the best of several directions lights a card by the closed form") {
    Scene scene = card_scene(material_of(MaterialType::diffuse, {{"color", Color(1)}}), 8);
    scene.render.samples = 2048;
    // Radiance 1 + direction leaves a white surface as 1 + 2/3 normal.
    CHECK(difference(mean(render_built(scene, compass_map())), Color(1, 1, 5.0F / 3)) < 0.003F);

    // A red and a blue texel of 256 x 128 add their radiance, times their solid angle and the cosine, over pi.
    Image suns = paint(256, 128, [](glm::dvec2) { return Color(0); });
    Color expected(0);
    for (const glm::ivec4 sun : {glm::ivec4(190, 40, 0, 3000), glm::ivec4(150, 70, 2, 500)}) {
        suns.rgb[std::size_t{3} * (sun.y * 256 + sun.x) + sun.z] = static_cast<float>(sun.w);
        const dvec3 towards = direction_at({(sun.x + 0.5) / 256, (sun.y + 0.5) / 128});
        const double solid_angle = std::pow(std::numbers::pi / 128, 2) * std::hypot(towards.x, towards.z);
        expected[sun.z] = static_cast<float>(sun.w * solid_angle * towards.z / std::numbers::pi);
    }
    CHECK(difference(mean(render_built(scene, suns)), expected) < 0.002F);
}

TEST_CASE("lobes a little narrower and wider than a texel both reflect the map once") {
    const Image map = paint(256, 128, [](glm::dvec2 uv) { return Color(1.0 + direction_at(uv)); });
    for (const float roughness : {0.03F, 0.06F, 0.08F, 0.11F}) {
        CAPTURE(roughness);
        const Material metal =
            material_of(MaterialType::pbr, {{"color", 1}, {"metallic", 1}, {"roughness", roughness}});
        CHECK(difference(mean(render_built(card_scene(metal, 16), map)), Color(1, 1, 2)) < 0.01F);
    }
}

TEST_CASE("colour and emission textures are sRGB, with (0, 0) at the top left") {
    const SharedImage image = image_of(2, {255, 0, 0, 255, 0, 128, 0, 255, 0, 0, 64, 255, 0, 0, 0, 255});
    const Image expected{.width = 2, .height = 2, .rgb = {1, 0, 0, 0, 0.21586F, 0, 0, 0, 0.05127F, 0, 0, 0}};
    const Scene colored = card_scene(textured(Material().set("color", 1), "color", image));
    const Scene glowing = card_scene(textured(Material().set("color", 0).set("emission", 1), "emission", image));
    CHECK(largest_difference(render_built(colored), expected) < 1e-4F);
    CHECK(largest_difference(render_built(glowing), expected) < 1e-4F);
}

TEST_CASE("each wrap mode continues a texture its own way") {
    // u runs from 0 to 2 over a black and a white texel.
    for (const auto& [wrap, third, fourth] :
         {std::tuple{Wrap::repeat, 0, 1}, {Wrap::clamp, 1, 1}, {Wrap::mirror, 1, 0}}) {
        Scene scene =
            card_scene(textured(Material().set("color", 1), "color", image_of(2, {0, 0, 0, 255, 255, 255, 255, 255}), 0,
                                {.wrap_u = wrap, .transform = {2, 0, 0, 1, 0, 0}}),
                       4);
        scene.render.integrator = Integrator::raycast;
        const Image image = render_built(scene);
        CHECK(difference({pixel(image, 1, 0).r, pixel(image, 2, 0).r, pixel(image, 3, 0).r}, Color(1, third, fourth)) <
              1e-4F);
    }
}

TEST_CASE("a normal map is linear, with red to the right and green up, with or without tangents") {
    const dvec3 normal = glm::normalize(dvec3(170, 150, 240) / 127.5 - 1.0);
    for (const bool has_tangents : {false, true}) {
        for (const double mirror : {1, -1}) {
            Mesh mesh = card();
            if (has_tangents) mesh.tangents.resize(4, {1, 0, 0, 1});
            Scene scene =
                card_scene(textured(Material().set("color", 1), "normal", image_of(1, {170, 150, 240, 255})), 2, mesh);
            scene.transforms[0][0][0] = mirror;
            scene.render.integrator = Integrator::raycast;
            const dvec3 reflected = glm::reflect(dvec3(0, 0, -1), normal * dvec3(mirror, 1, 1));
            CHECK(largest_difference(render_built(scene, compass_map()), Color(1.0 + reflected)) < 2e-3F);
        }
    }
}

TEST_CASE("a steep normal map loses no light in a mirror") {
    const Scene scene = card_scene(
        textured(Material(MaterialType::mirror).set("color", 0.5F), "normal", image_of(1, {240, 128, 180, 255})));
    CHECK(largest_difference(render_built(scene), Color(0.5F)) < 1e-5F);
}

TEST_CASE("one lookup serves two numbers, each from its own linear channel") {
    const auto lit = [](const Scene& scene) {
        return mean(render_built(scene, paint(64, 32, [](glm::dvec2 uv) {
                                     return Color(std::pow(std::max(direction_at(uv).z, 0.0), 20));
                                 })));
    };
    const Color gold(1, 0.8F, 0.3F);
    const SharedImage packed = image_of(1, {0, 102, 204, 255});
    const Material factors = material_of(MaterialType::pbr, {{"color", gold}, {"metallic", 1}, {"roughness", 1}});
    const Scene mapped = card_scene(textured(textured(factors, "roughness", packed, 1), "metallic", packed, 2));
    CHECK(difference(lit(mapped),
                     lit(card_scene(material_of(MaterialType::pbr,
                                                {{"color", gold}, {"metallic", 0.8F}, {"roughness", 0.4F}})))) < 1e-3F);
}

TEST_CASE("a mask is all or nothing, and a blend covers its share") {
    for (const auto& [mode, alpha, coverage] : {std::tuple{AlphaMode::opaque, 0.3F, 1.0F},
                                                {AlphaMode::mask, 0.3F, 0.0F},
                                                {AlphaMode::mask, 0.6F, 1.0F},
                                                {AlphaMode::blend, 0.3F, 0.3F}}) {
        Scene scene =
            card_scene(Material().set("color", 0).set("alpha_mode", static_cast<float>(mode)).set("alpha", alpha), 16);
        scene.render.samples = 256;
        CHECK(difference(mean(render_built(scene)), Color(1 - coverage)) < 0.006F);
    }
}

TEST_CASE("vertex colours multiply the material's only where it asks for them") {
    for (const bool wanted : {false, true}) {
        Mesh mesh = card();
        mesh.colors.resize(4, {1, 0.5F, 0, 1});
        const Scene scene = card_scene(Material().set("color", 0.5F).set("vertex_colors", wanted ? 1 : 0), 2, mesh);
        CHECK(largest_difference(render_built(scene), wanted ? Color(0.5F, 0.25F, 0) : Color(0.5F)) < 1e-5F);
    }
}

TEST_CASE("a thin wall passes what it does not reflect, unbent, and loses nothing when rough") {
    Scene smooth =
        card_scene(material_of(MaterialType::pbr, {{"color", Color(1)}, {"transmission", 1}, {"roughness", 0}}));
    smooth.render.samples = 1024;
    CHECK(difference(mean(render_built(smooth, compass_map())), {1, 1, 0.04F * 2}) < 0.005F);
    Scene rough = smooth;
    rough.materials[0].set("roughness", 0.7F);
    CHECK(difference(mean(render_built(rough)), Color(1)) < 0.01F);
}

}  // namespace
}  // namespace ibl::test
