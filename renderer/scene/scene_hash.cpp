// Every struct is taken apart by name, so that a new member does not compile until somebody has said whether it changes
// the picture. If it does, hash it with its key, and only when it is not its default: other scenes must keep their
// hash.
#include "scene/scene_hash.hpp"

#include "core/hash.hpp"
#include "core/memo.hpp"
#include "scene/alpha_weighting.hpp"
#include "scene/background.hpp"
#include "scene/fingerprint.hpp"

namespace ibl {
namespace {

template <class T>
void add_optional(Hasher& hasher, const std::optional<T>& value) {
    hasher.add_value(value.has_value());
    if (value) hasher.add_value(*value);
}

/// `add_values` alone would not tell which of several arrays is the empty one.
template <class... Ranges>
void add_arrays(Hasher& hasher, const Ranges&... arrays) {
    (hasher.add_value<std::uint64_t>(arrays.size()).add_values(arrays), ...);
}

std::uint64_t hash_of(const Mesh& mesh) {
    [[maybe_unused]] const auto& [positions, triangles, normals, tangents, colors, uv_sets, outer_points, polygons,
                                  is_posed] = mesh;
    Hasher hasher;
    add_arrays(hasher, positions, triangles, normals, tangents, colors, uv_sets[0], uv_sets[1]);
    return hasher.value();
}

/// Triangles are walked once, however many pictures show them.
std::shared_ptr<const std::vector<std::uint64_t>> hashes_of(const std::vector<std::shared_ptr<const Mesh>>& meshes) {
    static Memo<std::vector<const Mesh*>, std::vector<std::uint64_t>> hashed;
    std::vector<const Mesh*> key(meshes.size());
    std::ranges::transform(meshes, key.begin(), [](const auto& mesh) { return mesh.get(); });
    return hashed.get(key, Owners(meshes.begin(), meshes.end()), [&] {
        std::vector<std::uint64_t> hashes(key.size());
        std::ranges::transform(key, hashes.begin(), [](const Mesh* mesh) { return hash_of(*mesh); });
        return hashes;
    });
}

/// Profiles have been applied by now, and the texels of a tiled image hold its tiles' hashes.
std::uint64_t hash_of(const TextureImage& image) {
    if (!image.meaning().is_premultiplied) return image.texel_hash();
    return Hasher().add_value(image.texel_hash()).add("premultiplied").value();
}

std::uint64_t hash_of(const Material& material) {
    Hasher hasher;
    hasher.add_value(material.type());
    for (const ParameterRow& row : parameter_table) {
        if (!material.is_initial(row)) hasher.add(row.key).add_values(material.floats(row));
    }
    for (const auto& [parameter, texture] : material.textures()) {
        const auto& [image, channel, srgb, uv_set, wrap_u, wrap_v, nearest, transform, green_down, turns] = texture;
        hasher.add(parameter->key).add_value(hash_of(*image));
        hasher.add_each(channel, srgb, uv_set, wrap_u, wrap_v, nearest, transform, green_down, turns);
    }
    for (const Material::Textured& textured : material.textures()) {
        if (is_weighted_by_alpha(material, textured)) hasher.add("weighted by alpha").add(textured.parameter->key);
    }
    return hasher.value();
}

void add_settings(Hasher& hasher, const Scene& scene) {
    const auto& [type, position, target, up, fov, view_height, aperture, focus_distance, shift, pixel_aspect] =
        scene.camera;
    hasher.add_each(type, position, target, up, fov, view_height, aperture);
    add_optional(hasher, focus_distance);
    if (shift != glm::dvec2(0) || pixel_aspect != 1) hasher.add("intrinsics").add_each(shift, pixel_aspect);

    [[maybe_unused]] const auto& [width, height, filter, exposure, tonemap, background, color_space, white_balance,
                                  background_angle] = scene.film;
    hasher.add_each(width, height, filter);
    if (backdrop_gives_light(scene)) {
        add_optional(hasher, background);
        add_optional(hasher, exposure);
        if (background_angle < 180) hasher.add("background_angle").add_value(background_angle);
    }

    [[maybe_unused]] const auto& [integrator, samples, max_bounces, seed, clamp, multiscatter, caustics, occlusion] =
        scene.render;
    if (!occlusion) hasher.add("no occlusion");
    hasher.add_each(integrator, scene.render.most_bounces(), multiscatter);
    add_optional(hasher, clamp);

    // What `file`, `shape`, `array`, `preset` and `panels` change is in the map's own hash.
    [[maybe_unused]] const auto& [file, color, intensity, rotation, layout, visible, shape, ground, array, preset,
                                  panels, is_implied] = scene.environment;
    hasher.add_each(color, intensity, rotation, layout, visible);
    add_optional(hasher, ground);
}

void add_objects(Hasher& hasher, const Scene& scene) {
    std::vector<std::uint64_t> materials(scene.materials.size());
    std::ranges::transform(scene.materials, materials.begin(), [](const Material& one) { return hash_of(one); });
    const auto meshes = hashes_of(scene.meshes);
    std::vector<std::uint64_t> transforms(scene.transforms.size());
    std::ranges::transform(scene.transforms, transforms.begin(), [&](const glm::dmat4& transform) {
        return Hasher().add_value(scene.posed(transform)).value();
    });

    const auto add_object = [&](const Object& object) -> Hasher& {
        const auto& [id, material, transform] = object;
        return hasher.add_value(std::array<std::uint64_t, 3>{id, materials[material], transforms[transform]});
    };
    // A struct with a base cannot be taken apart.
    static_assert(sizeof(Sphere) == 48 && sizeof(Plane) == 64 && sizeof(MeshInstance) == 28);
    hasher.add("spheres");
    for (const Sphere& sphere : scene.spheres) add_object(sphere).add_value(glm::dvec4(sphere.center, sphere.radius));
    hasher.add("planes");
    for (const Plane& plane : scene.planes) add_object(plane).add_each(plane.point, plane.normal);
    hasher.add("meshes");
    for (const MeshInstance& use : scene.instances) add_object(use).add_each((*meshes)[use.mesh], use.own_material);
}

void add_lights(Hasher& hasher, const std::vector<PunctualLight>& lights) {
    for (const PunctualLight& light : lights) {
        [[maybe_unused]] const auto& [type, name, color, intensity, position, direction, range, inner_cone, outer_cone,
                                      is_in_model] = light;
        hasher.add("light").add_each(type, color, intensity, position, direction, inner_cone, outer_cone, is_in_model);
        add_optional(hasher, range);
    }
}

}  // namespace

std::string complete_hash(const Scene& scene) {
    // All that a render takes from `models` has been placed in the other members.
    [[maybe_unused]] const auto& [camera, film, render, environment, materials, transforms, spheres, planes, instances,
                                  meshes, models, model_files, names, pose, lights, lookups, parted_meshes, timeline] =
        scene;
    Hasher hasher;
    add_settings(hasher, scene);
    add_objects(hasher, scene);
    add_lights(hasher, lights);
    if (!lights.empty()) add_optional(hasher, pose);
    return hasher.hex();
}

void add_names(const Scene& scene, Hasher& hasher) {
    for (const Panel& panel : scene.environment.panels) hasher.add(panel.name);
    for (const PunctualLight& light : scene.lights) hasher.add(light.name);
    for (const ObjectName& object : scene.names) hasher.add_value(object.id).add(object.name);
}

SceneHashes SceneHashes::of(const Scene& scene) { return {fingerprint(scene), complete_hash(scene)}; }

}  // namespace ibl
