#include "job/export/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "job/export/materials.hpp"
#include "loader/outline.hpp"
#include "loader/scene_loader.hpp"
#include "prepare/charts.hpp"
#include "relief/tessellation.hpp"
#include "scene/camera_matrices.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace exporting {
namespace {

/// A node's matrix must be a scale, a turn and a shift.
bool is_sheared(const glm::dmat3& axes) {
    const auto cosine = [&](int one, int other) {
        return std::abs(glm::dot(glm::normalize(axes[one]), glm::normalize(axes[other])));
    };
    return cosine(0, 1) + cosine(1, 2) + cosine(2, 0) > 1e-6;
}

Mesh moved_mesh(Mesh mesh, const glm::dmat3& axes) {
    const glm::dmat3 for_normals = glm::transpose(glm::inverse(axes));
    const bool mirrors = glm::determinant(axes) < 0;
    for (glm::vec3& position : mesh.positions) position = axes * glm::dvec3(position);
    for (glm::vec3& normal : mesh.normals) normal = for_normals * glm::dvec3(normal);
    for (glm::vec4& tangent : mesh.tangents)
        tangent = glm::dvec4(axes * glm::dvec3(tangent), mirrors ? -tangent.w : tangent.w);
    for (glm::uvec3& corners : mesh.triangles)
        corners = mirrors ? glm::uvec3(corners.x, corners.z, corners.y) : corners;
    return mesh;
}

Mesh square_of(const Plane& plane, const glm::dvec3& middle, double half_side) {
    const glm::dvec3 up = glm::normalize(plane.normal);
    const glm::dmat2x3 along(turned_x(up), glm::cross(turned_x(up), up));
    Mesh square{.triangles = {{0, 2, 1}, {1, 2, 3}}};
    for (int corner = 0; corner < 4; ++corner) {
        const glm::dvec2 uv = (middle - plane.point) * along +
                              half_side * glm::dvec2((corner & 1) != 0 ? 1 : -1, (corner & 2) != 0 ? 1 : -1);
        square.positions.emplace_back(plane.point + along * uv);
        square.normals.emplace_back(up);
        square.uv_sets[0].emplace_back(uv);
    }
    return square;
}

glm::vec3 unit_or_up(const glm::vec3& vector) {
    return glm::length(vector) > 0 ? glm::normalize(vector) : glm::vec3(0, 1, 0);
}

class SceneWriter {
public:
    explicit SceneWriter(const Scene& scene) : scene_(scene), textures_(glb_) {
        const loader::Outline outline(scene);
        const Camera& camera = scene.camera;
        reach_ = outline.is_empty() ? glm::distance(camera.position, camera.target)
                                    : glm::distance(camera.position, outline.center()) + outline.diagonal();
        for (const ObjectName& object : scene.names) names_[object.id] = object.name;
    }

    /// Returns what is left out.
    std::set<std::string> write(const std::filesystem::path& file) {
        add_camera();
        const auto ball = std::make_shared<const Mesh>(sphere_mesh(192));
        for (const Sphere& sphere : scene_.spheres)
            place(sphere, ball,
                  glm::scale(glm::translate(scene_.transforms[sphere.transform], sphere.center),
                             glm::dvec3(sphere.radius)));
        for (const Plane& plane : scene_.planes) {
            const glm::dmat4& transform = scene_.transforms[plane.transform];
            const double half_side = 50 * reach_ / std::cbrt(std::abs(glm::determinant(transform)));
            place(plane,
                  std::make_shared<const Mesh>(
                      square_of(plane, glm::inverse(transform) * glm::dvec4(scene_.camera.position, 1), half_side)),
                  transform);
        }
        for (const MeshInstance& use : scene_.instances)
            place(use, scene_.meshes[use.mesh], scene_.transforms[use.transform]);
        for (const PunctualLight& light : scene_.lights) add_light(light);
        glb_.root()["scene"] = glb_.add("scenes", nodes_.empty() ? Json::object() : Json{{"nodes", nodes_}});
        glb_.write(file);
        return lost_;
    }

private:
    void add_node(Json node, const glm::dmat4& matrix) {
        if (matrix != glm::dmat4(1)) node["matrix"] = std::vector(glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
        nodes_.push_back(glb_.add("nodes", std::move(node)));
    }

    template <class Values>
    std::size_t add_floats(const Values& values) {
        constexpr int gl_float = 5126;
        return glb_.add("accessors", {{"bufferView", glb_.add_view(std::as_bytes(std::span(values)))},
                                      {"componentType", gl_float},
                                      {"count", values.size()},
                                      {"type", fmt::format("VEC{}", values.front().length())}});
    }

    Json primitive_of(Mesh mesh) {
        for (glm::vec3& normal : mesh.normals) normal = unit_or_up(normal);
        for (glm::vec4& tangent : mesh.tangents) tangent = {unit_or_up(tangent), tangent.w < 0 ? -1 : 1};
        const std::size_t positions = add_floats(mesh.positions);
        glm::vec3 low = mesh.positions.front();
        glm::vec3 high = low;
        for (const glm::vec3& position : mesh.positions)
            std::tie(low, high) = std::pair(glm::min(low, position), glm::max(high, position));
        glb_.root()["accessors"][positions].update({{"min", list_of(low)}, {"max", list_of(high)}});
        Json attributes{{"POSITION", positions}};
        const auto add = [&](const char* name, const auto& values) {
            if (!values.empty()) attributes[name] = add_floats(values);
        };
        add("NORMAL", mesh.normals);
        add("TANGENT", mesh.tangents);
        add("COLOR_0", mesh.colors);
        add("TEXCOORD_0", mesh.uv_sets[0]);
        add("TEXCOORD_1", mesh.uv_sets[1]);
        constexpr int gl_unsigned = 5125;
        return {
            {"attributes", attributes},
            {"indices", glb_.add("accessors", {{"bufferView", glb_.add_view(std::as_bytes(std::span(mesh.triangles)))},
                                               {"componentType", gl_unsigned},
                                               {"count", 3 * mesh.triangles.size()},
                                               {"type", "SCALAR"}})}};
    }

    void place(const Object& object, std::shared_ptr<const Mesh> mesh, glm::dmat4 transform) {
        const Material& material = scene_.materials[object.material];
        if (is_hidden(material) || catches_shadows(material)) {
            lost_.emplace(is_hidden(material) ? "hidden objects" : "shadow catchers");
            return;
        }
        if (mesh->triangles.empty()) return;
        if (is_sheared(transform)) {
            mesh = std::make_shared<const Mesh>(moved_mesh(*mesh, transform));
            transform = glm::translate(glm::dmat4(1), glm::dvec3(transform[3]));
        }
        if (!materials_.contains(object.material))
            materials_[object.material] = glb_.add("materials", material_as_json(material, glb_, textures_, lost_));
        if (!primitives_.contains(mesh)) primitives_[mesh] = primitive_of(*mesh);
        const auto [dressed, is_new] = meshes_.try_emplace({mesh.get(), object.material});
        if (is_new) {
            Json primitive = primitives_[mesh];
            primitive["material"] = materials_[object.material];
            if (material.number("vertex_colors") == 0) primitive["attributes"].erase("COLOR_0");
            dressed->second = glb_.add("meshes", {{"primitives", Json::array({primitive})}});
        }
        Json node{{"mesh", dressed->second}};
        if (names_.contains(object.id)) node["name"] = names_[object.id];
        add_node(std::move(node), transform);
    }

    void add_camera() {
        const Camera& camera = scene_.camera;
        if (camera.aperture > 0) lost_.emplace("aperture");
        if (camera.shift != glm::dvec2(0)) lost_.emplace("the principal point");
        if (camera.type == Projection::panorama) {
            lost_.emplace("a panorama's camera");
            return;
        }
        const double aspect = camera.pixel_aspect * scene_.film.width / scene_.film.height;
        Json lens{{"znear", 0.005 * reach_}, {"zfar", 100 * reach_}};
        const bool is_flat = camera.type == Projection::orthographic;
        lens.update(is_flat ? Json{{"ymag", camera.view_height / 2}, {"xmag", aspect * camera.view_height / 2}}
                            : Json{{"yfov", glm::radians(camera.fov)}, {"aspectRatio", aspect}});
        const char* type = is_flat ? "orthographic" : "perspective";
        add_node(
            {{"name", "camera"}, {"camera", glb_.add("cameras", {{"name", "camera"}, {"type", type}, {type, lens}})}},
            camera_to_world(camera));
    }

    void add_light(const PunctualLight& light) {
        const float peak = std::max({light.color.r, light.color.g, light.color.b, 1.0F});
        Json own{{"type", light_type_names[static_cast<std::size_t>(light.type)]},
                 {"name", light.name},
                 {"color", list_of(light.color / peak)},
                 {"intensity", light.intensity * peak}};
        if (light.range) own["range"] = *light.range;
        if (light.type == LightType::spot)
            own["spot"] = {{"innerConeAngle", light.inner_cone}, {"outerConeAngle", light.outer_cone}};
        Json& lights = glb_.extension(glb_.root(), "KHR_lights_punctual")["lights"];
        lights.push_back(std::move(own));
        Json node;
        glb_.extension(node, "KHR_lights_punctual")["light"] = lights.size() - 1;
        const glm::dvec3 ahead = glm::normalize(light.direction);
        add_node(
            std::move(node),
            camera_to_world({.position = light.position, .target = light.position + ahead, .up = turned_x(ahead)}));
    }

    const Scene& scene_;
    Glb glb_;
    TextureWriter textures_;
    double reach_ = 1;  ///< from the camera to beyond the objects
    std::map<std::uint32_t, std::string> names_;
    std::map<std::uint32_t, std::size_t> materials_;
    std::map<std::shared_ptr<const Mesh>, Json> primitives_;
    std::map<std::pair<const Mesh*, std::uint32_t>, std::size_t> meshes_;  ///< by their materials too
    std::vector<std::size_t> nodes_;
    std::set<std::string> lost_;
};

}  // namespace
}  // namespace exporting

void run_export(const std::filesystem::path& scene_file, const std::filesystem::path& output, const JobOptions& options,
                const WarningSink& warn) {
    if (lower_case(to_utf8(output.extension())) != ".glb")
        throw InputError(fmt::format("--export {}: the name must end in .glb", to_utf8(output)));
    const Scene scene = load_scene(scene_file, options.overrides, warn, {}, options.allowed_folders);
    if (std::ranges::count(scene.model_files, file_identity(output), file_identity) > 0)
        throw InputError(fmt::format("{}: this is an input of the scene, and would be replaced", to_utf8(output)));
    check_writable(output);
    if (const std::set<std::string> lost = exporting::SceneWriter(scene).write(output); !lost.empty())
        warn(fmt::format("{}: glTF has no place for {}", to_utf8(output), fmt::join(lost, ", ")));
}

}  // namespace ibl
