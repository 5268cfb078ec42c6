#include "scene/fingerprint.hpp"

#include "core/hash.hpp"

namespace ibl {
namespace {

template <class... Values>
void add_each(Hasher& hasher, const Values&... values) {
    (hasher.add_value(values), ...);
}

void add_texturing(Hasher& hasher, const Texturing& texturing) {
    add_each(hasher, texturing.normal_scale, texturing.alpha_mode, texturing.alpha, texturing.alpha_cutoff,
             texturing.vertex_colors);
    for (const std::optional<Texture>& texture : texturing.textures) {
        hasher.add_value(texture.has_value());
        if (!texture) continue;
        add_each(hasher, texture->image, texture->uv_set, texture->wrap_u, texture->wrap_v, texture->nearest,
                 texture->transform);
    }
}

void add_models(Hasher& hasher, const Scene& scene) {
    if (scene.instances.empty()) return;
    for (const MeshInstance& use : scene.instances)
        add_each(hasher, use.material, use.transform, use.mesh, use.texturing);
    for (const Mesh& mesh : scene.meshes) {
        hasher.add_values(mesh.positions).add_values(mesh.triangles).add_values(mesh.normals).add_values(mesh.tangents);
        hasher.add_values(mesh.colors).add_values(mesh.uv_sets[0]).add_values(mesh.uv_sets[1]);
    }
    for (const Texturing& texturing : scene.texturings) add_texturing(hasher, texturing);
    for (const TextureImage& image : scene.images) hasher.add_value(image.width).add_values(image.rgba);
}

}  // namespace

// Users' parts and checkpoints hold this hash, so a scene's must never change. Hash a new value last, and only when it
// is not its default; keep the types of these fields, and the order within their enums.
std::string fingerprint(const Scene& scene) {
    Hasher hasher;
    const Camera& camera = scene.camera;
    add_each(hasher, camera.type, camera.position, camera.target, camera.up, camera.fov, camera.view_height);
    add_each(hasher, camera.aperture, camera.focus_distance.value_or(0), scene.render.clamp.value_or(0));
    add_each(hasher, scene.film.width, scene.film.height, scene.film.filter);
    add_each(hasher, scene.render.integrator, scene.render.max_bounces, scene.render.multiscatter);
    const Environment& environment = scene.environment;
    add_each(hasher, environment.color, environment.intensity, environment.rotation, environment.layout,
             environment.visible);
    for (const Material& material : scene.materials) {
        add_each(hasher, material.type, material.color, material.emission, material.metallic, material.roughness,
                 material.ior, material.clearcoat, material.clearcoat_roughness, material.transmission);
    }
    for (const Sphere& sphere : scene.spheres)
        add_each(hasher, sphere.material, sphere.transform, sphere.center, sphere.radius);
    for (const Plane& plane : scene.planes)
        add_each(hasher, plane.material, plane.transform, plane.point, plane.normal);
    add_models(hasher, scene);
    return hasher.add_values(scene.transforms).hex();
}

}  // namespace ibl
