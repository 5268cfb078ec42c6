#include "loader/reliefs.hpp"

#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include "core/hash.hpp"
#include "core/limits.hpp"
#include "ibl/error.hpp"
#include "loader/assembly.hpp"
#include "loader/bounds.hpp"
#include "relief/displacement.hpp"
#include "scene/outer_points.hpp"

namespace ibl::loader {
namespace {

constexpr double pixels_of_longest_edge = 3;
/// Beyond this, a surface is cut more coarsely than the picture could show.
constexpr std::int64_t triangles_of_one_surface = 4'000'000;

bool is_displaced(const Material& material) {
    return material.texture("displacement") != nullptr && material.number("displacement_height") != 0;
}

/// So that a camera that moves a little finds the same meshes again.
double rounded_down(double length) { return std::exp2(std::floor(2 * std::log2(length)) / 2); }

/// A transform without its turn, which copies of a model then have in common.
glm::dmat3 stretch_of(const glm::dmat3& transform) {
    const glm::dvec3 x = glm::normalize(transform[0]);
    const glm::dvec3 y = glm::normalize(transform[1] - x * glm::dot(x, transform[1]));
    glm::dmat3 stretch = glm::transpose(glm::dmat3(x, y, glm::cross(x, y))) * transform;
    stretch[2][2] = std::abs(stretch[2][2]);
    for (int i = 0; i < 3; ++i) {
        const double step = std::exp2(std::floor(std::log2(stretch[i][i])) - 20);
        stretch[i] = glm::round(stretch[i] / step) * step + 0.0;
    }
    return stretch;
}

/// Meshes that lie in the same axes, of which some are displaced.
struct ReliefSurface {
    std::vector<std::shared_ptr<const Mesh>> meshes;
    std::vector<const Material*> materials;
    glm::dmat3 stretch{1};
    Fineness fineness;
    bool is_sphere = false;
};

/// One for each of a surface's meshes that is displaced.
struct RaisedSurface {
    std::vector<Mesh> meshes;
    std::vector<Material> materials;  ///< keep their images, so that those are not read again
};

/// The side of a texel of the heights, on average.
double texel_size(const Mesh& mesh, const Texture& texture) {
    const auto& uvs = mesh.uv_sets[texture.uv_set];
    if (uvs.empty()) return limits::largest_length;
    double area = 0;
    double uv_area = 0;
    for (const glm::uvec3& at : mesh.triangles) {
        const glm::dvec3 first = mesh.positions[at.x];
        area +=
            glm::length(glm::cross(glm::dvec3(mesh.positions[at.y]) - first, glm::dvec3(mesh.positions[at.z]) - first));
        uv_area += std::abs(glm::determinant(glm::dmat2(uvs[at.y] - uvs[at.x], uvs[at.z] - uvs[at.x])));
    }
    return std::min(std::sqrt(area / (uv_area * texels_in_unit_square(texture))), limits::largest_length);
}

class ReliefMaker {
public:
    ReliefMaker(Scene& scene, ReliefDetail detail, const std::string& name)
        : scene_(scene), detail_(detail), name_(name) {}

    void raise_parts(const std::vector<std::uint32_t>& uses) {
        ReliefSurface surface;
        for (const std::uint32_t use : uses) {
            surface.meshes.push_back(scene_.meshes[scene_.instances[use].mesh]);
            surface.materials.push_back(&scene_.materials[scene_.instances[use].material]);
        }
        if (std::ranges::none_of(surface.materials, [](const Material* one) { return is_displaced(*one); })) return;
        std::uint32_t mesh = add(surface, scene_.transforms[scene_.instances[uses.front()].transform]);
        for (const std::uint32_t use : uses) {
            MeshInstance& instance = scene_.instances[use];
            if (!is_displaced(scene_.materials[instance.material])) continue;
            instance.mesh = mesh++;
            instance.transform = static_cast<std::uint32_t>(scene_.transforms.size() - 1);
        }
    }

    void raise_sphere(const Sphere& sphere) {
        static const auto ball = std::make_shared<const Mesh>(sphere_mesh(192));
        ReliefSurface surface{{ball}, {&scene_.materials[sphere.material]}, {}, {}, true};
        MeshInstance instance{sphere};
        instance.mesh = add(surface, glm::scale(glm::translate(scene_.transforms[sphere.transform], sphere.center),
                                                glm::dvec3(sphere.radius)));
        instance.transform = static_cast<std::uint32_t>(scene_.transforms.size() - 1);
        scene_.instances.push_back(instance);
    }

private:
    /// Gives the scene the surface's new transform, and its new meshes unless it has them. Returns the first of those.
    std::uint32_t add(ReliefSurface& surface, const glm::dmat4& transform) {
        static WeakMemo<std::uint64_t, RaisedSurface> made;
        surface.stretch = stretch_of(transform);
        const glm::dmat4 placement = transform * glm::dmat4(glm::inverse(surface.stretch));
        scene_.transforms.push_back(placement);
        surface.fineness = fineness_for(surface, glm::inverse(placement) * glm::dvec4(scene_.camera.position, 1));
        Hasher hasher;
        hasher.add_each(surface.stretch, surface.fineness);
        for (std::size_t i = 0; i < surface.meshes.size(); ++i) {
            Material heights;
            for (const Parameter key : {Parameter("displacement"), Parameter("displacement_height")})
                heights.set(key, surface.materials[i]->number(key));
            if (const Texture* texture = surface.materials[i]->texture("displacement"))
                heights.set_texture("displacement", *texture);
            hasher.add_each(surface.meshes[i].get(), heights.identity());
        }
        const auto [first, is_new] = first_meshes_.try_emplace(hasher.value(), scene_.meshes.size());
        if (!is_new) return first->second;
        const auto raised = made.get(hasher.value(), Owners(surface.meshes.begin(), surface.meshes.end()),
                                     [&] { return std::make_shared<const RaisedSurface>(raise(surface)); });
        for (const Mesh& mesh : raised->meshes) {
            scene_.meshes.emplace_back(raised, &mesh);
            triangles_ += std::ssize(mesh.triangles);
        }
        return first->second;
    }

    Fineness fineness_for(const ReliefSurface& surface, const glm::dvec3& eye) const {
        Bounds bounds;
        for (const auto& mesh : surface.meshes) {
            for (const glm::vec3& corner : OuterPoints::of(*mesh).corners())
                bounds.grow(surface.stretch * glm::dvec3(corner));
        }
        const double size = bounds.diagonal();
        if (detail_ == ReliefDetail::outline) return {static_cast<float>(size / 150)};
        const Camera& camera = scene_.camera;
        const double share = pixels_of_longest_edge / scene_.film.height;
        if (camera.type == Projection::orthographic)
            return {static_cast<float>(rounded_down(share * camera.view_height))};
        const double angle = share * (camera.type == Projection::panorama ? std::numbers::pi
                                                                          : 2 * std::tan(glm::radians(camera.fov) / 2));
        const double distance = glm::distance(eye, bounds.center());
        // Seen from afar it is cut evenly, and so serves from all sides.
        if (distance > 0.75 * size) return {static_cast<float>(rounded_down(angle * (distance - size / 4)))};
        const double step = rounded_down(std::max(bounds.gap_to({eye, eye}), size / 100) / 4);
        return {static_cast<float>(angle * step), static_cast<float>(angle), glm::round(eye / step) * step};
    }

    RaisedSurface raise(const ReliefSurface& surface) const {
        RaisedSurface raised;
        Pinned pinned;
        std::vector<double> texels;
        for (std::size_t i = 0; i < surface.meshes.size(); ++i) {
            Mesh mesh = transformed(*surface.meshes[i], surface.stretch);
            if (!is_displaced(*surface.materials[i])) {
                pin_edges(mesh, pinned);
                continue;
            }
            texels.push_back(texel_size(mesh, *surface.materials[i]->texture("displacement")));
            raised.meshes.push_back(std::move(mesh));
            raised.materials.push_back(*surface.materials[i]);
        }
        const Fineness fineness = affordable(raised.meshes, surface.fineness, std::ranges::min(texels));
        std::vector<Relief> parts;
        for (std::size_t i = 0; i < texels.size(); ++i) {
            Mesh& mesh = raised.meshes[i];
            tessellate(mesh, fineness, pinned);
            if (surface.is_sphere) round_off(mesh, surface.stretch);
            const Material& material = raised.materials[i];
            parts.push_back({std::move(mesh), HeightField(material, 0.5 * fineness.length / texels[i]),
                             material.texture("displacement")->uv_set});
        }
        displace(parts, pinned);
        std::ranges::transform(parts, raised.meshes.begin(), [](Relief& part) { return std::move(part.mesh); });
        return raised;
    }

    /// A map with large texels needs fewer triangles, but its kinks must not be cut off.
    Fineness affordable(std::span<const Mesh> meshes, Fineness fineness, double texel) const {
        fineness.length = static_cast<float>(std::clamp<double>(texel / 2, fineness.length, 8 * fineness.length));
        std::int64_t given = 0;
        for (const Mesh& mesh : meshes) given += std::ssize(mesh.triangles);
        for (;; fineness.length *= 1.25F, fineness.by_distance *= 1.25F) {
            std::int64_t count = 0;
            for (const Mesh& mesh : meshes)
                count += triangles_when_cut(mesh, fineness, given + triangles_of_one_surface - count);
            if (count > given + triangles_of_one_surface) continue;
            if (triangles_ + count <= limits::made_triangles) return fineness;
            throw InputError(fmt::format(
                "{}: displacement would make over {} triangles; use it on fewer objects, or take a smaller picture",
                name_, limits::made_triangles));
        }
    }

    static void round_off(Mesh& mesh, const glm::dmat3& stretch) {
        const glm::dmat3 inverse = glm::inverse(stretch);
        for (glm::vec3& position : mesh.positions)
            position = glm::dvec3(position) / glm::length(inverse * glm::dvec3(position));
    }

    Scene& scene_;
    ReliefDetail detail_;
    const std::string& name_;
    std::map<std::uint64_t, std::uint32_t> first_meshes_;
    std::int64_t triangles_ = 0;
};

}  // namespace

bool has_relief(const Scene& scene) { return std::ranges::any_of(scene.materials, is_displaced); }

void raise_reliefs(Scene& scene, ReliefDetail detail, const std::string& name, const WarningSink& warn) {
    if (has_relief(scene)) {
        ReliefMaker maker(scene, detail, name);
        for (const auto& uses : parts_in_one_place(scene, [](const MeshInstance&) { return true; }))
            maker.raise_parts(uses);
        const auto is_raised = [&](const Object& object) { return is_displaced(scene.materials[object.material]); };
        for (const Sphere& sphere : scene.spheres) {
            if (is_raised(sphere)) maker.raise_sphere(sphere);
        }
        std::erase_if(scene.spheres, is_raised);
        std::ranges::stable_sort(scene.instances, {}, &Object::id);
        if (std::ranges::any_of(scene.planes, is_raised))
            warn(name + ": a plane is endless, so its displacement only tilts its normal; a rectangle has real relief");
        for (Plane& plane : scene.planes) {
            Material material = scene.materials[plane.material];
            if (!is_raised(plane) || material.texture("bump") != nullptr) continue;
            material.set("bump", material.number("displacement"))
                .set("bump_height", material.number("displacement_height"));
            material.set_texture("bump", *material.texture("displacement"));
            plane.material = static_cast<std::uint32_t>(scene.materials.size());
            scene.materials.push_back(material);
        }
    }
    for (Material& material : scene.materials) {
        material.set("displacement", 0).set_texture("displacement", std::nullopt);
        material.set("displacement_height", Parameter("displacement_height")->initial);
    }
}

}  // namespace ibl::loader
