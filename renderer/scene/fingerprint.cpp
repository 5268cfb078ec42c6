#include "scene/fingerprint.hpp"

#include "core/hash.hpp"

namespace ibl {
namespace {

template <class... Values>
void add_each(Hasher& hasher, const Values&... values) {
    (hasher.add_value(values), ...);
}

}  // namespace

std::string fingerprint(const Scene& scene) {
    Hasher hasher;
    const Camera& camera = scene.camera;
    add_each(hasher, camera.type, camera.position, camera.target, camera.up, camera.fov, camera.view_height);
    add_each(hasher, scene.film.width, scene.film.height, scene.film.filter);
    add_each(hasher, scene.render.integrator, scene.render.max_bounces, scene.render.multiscatter);
    const Environment& environment = scene.environment;
    add_each(hasher, environment.color, environment.intensity, environment.rotation, environment.layout,
             environment.visible);
    for (const Material& material : scene.materials) {
        add_each(hasher, material.type, material.color, material.emission, material.metallic, material.roughness,
                 material.ior, material.clearcoat, material.clearcoat_roughness);
    }
    for (const Sphere& sphere : scene.spheres)
        add_each(hasher, sphere.material, sphere.transform, sphere.center, sphere.radius);
    for (const Plane& plane : scene.planes)
        add_each(hasher, plane.material, plane.transform, plane.point, plane.normal);
    return hasher.add_values(scene.transforms).hex();
}

}  // namespace ibl
