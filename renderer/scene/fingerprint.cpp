#include "scene/fingerprint.hpp"

#include <bitset>

#include "core/memo.hpp"
#include "scene/alpha_weighting.hpp"
#include "scene/background.hpp"
#include "scene/first_hash.hpp"

namespace ibl {
namespace {

std::uint64_t content_of(const std::shared_ptr<const TextureImage>& image) {
    static Memo<const TextureImage*, std::uint64_t> hashed;
    return *hashed.get(image.get(), {image}, [&] {
        Hasher hasher;
        image->read([&](auto texels) { hasher.add_each(image->width(), image->height()).add_bytes(texels); });
        return hasher.value();
    });
}

bool weighting_shows(const Texture& texture) {
    static Memo<std::pair<const TextureImage*, bool>, bool> searched;
    return *searched.get({texture.image.get(), texture.nearest}, {texture.image},
                         [&] { return alpha_weighting_shows(texture); });
}

/// Hashes what `first_hash` does not know of a material, by walking the table: a new parameter joins by itself.
class LaterParameters {
public:
    /// 0 if there is nothing. `as_in_model`: the material is as its model has it.
    std::uint64_t hash(const Material& material, bool as_in_model) const {
        Hasher hasher;
        for (const ParameterRow& row : parameter_table) {
            // It is glTF's default, so hashing it would cut nearly every model off from its stored renders.
            if (Parameter(row) == Parameter("single_sided")) continue;
            if (material.is_initial(row) || (as_in_model ? of_models_ : of_all_)[row.place]) continue;
            hasher.add(row.key).add_values(material.floats(row));
        }
        for (const auto& [parameter, texture] : material.textures()) {
            if (as_in_model && of_models_[parameter->place]) continue;
            const auto& [image, channel, srgb, uv_set, wrap_u, wrap_v, nearest, transform, green_down, turns] = texture;
            hasher.add(parameter->key)
                .add_each(content_of(image), channel, srgb, uv_set, wrap_u, wrap_v, nearest, transform)
                .add_each(image->depth(), green_down, turns);
        }
        for (const Material::Textured& textured : material.textures()) {
            if (is_weighted_by_alpha(material, textured) && weighting_shows(textured.texture))
                hasher.add("weighted by alpha").add(textured.parameter->key);
        }
        return hasher.value();
    }

private:
    static std::bitset<material_floats> places_where(bool (*holds)(Parameter)) {
        std::bitset<material_floats> places;
        for (const ParameterRow& row : parameter_table) places[row.place] = holds(row);
        return places;
    }

    std::bitset<material_floats> of_all_ = places_where(is_in_first_hash);
    std::bitset<material_floats> of_models_ = places_where(is_in_first_hash_of_models);
};

void add_later_parameters(Hasher& hasher, const Scene& scene) {
    const LaterParameters later;
    std::uint64_t ordinal = 0;
    const auto add = [&](const Object& object, bool as_in_model) {
        ++ordinal;
        if (const std::uint64_t hash = later.hash(scene.materials[object.material], as_in_model))
            hasher.add_each(ordinal, hash);
    };
    for (const Sphere& sphere : scene.spheres) add(sphere, false);
    for (const Plane& plane : scene.planes) add(plane, false);
    for (const MeshInstance& use : scene.instances) add(use, use.own_material != 0);
}

void add_light(Hasher& hasher, const PunctualLight& light) {
    const auto& [type, name, color, intensity, position, direction, range, inner_cone, outer_cone, is_in_model] = light;
    hasher.add("light").add_each(type, color, intensity, position, direction, range.value_or(0), inner_cone, outer_cone,
                                 is_in_model);
}

/// Every member is named here, so a new one does not compile until somebody has said whether it changes the picture. If
/// it does, hash it with its key, and only when it is not its default: other scenes must keep their hash.
void add_later_settings(Hasher& hasher, const Scene& scene) {
    [[maybe_unused]] const auto& [camera, film, render, environment, materials, transforms, spheres, planes, instances,
                                  meshes, models, model_files, names, pose, lights, lookups, parted_meshes, timeline] =
        scene;
    [[maybe_unused]] const auto& [type, position, target, up, fov, view_height, aperture, focus_distance, shift,
                                  pixel_aspect] = camera;
    [[maybe_unused]] const auto& [width, height, filter, exposure, tonemap, background, color_space, white_balance,
                                  background_angle] = film;
    [[maybe_unused]] const auto& [integrator, samples, max_bounces, seed, clamp, multiscatter, caustics, occlusion] =
        render;
    if (!occlusion) hasher.add("no occlusion");
    // What `shape`, `array`, `preset` and `panels` change is in the map's own hash.
    [[maybe_unused]] const auto& [file, color, intensity, rotation, layout, visible, shape, ground, array, preset,
                                  panels, is_implied] = environment;
    if (shift != glm::dvec2(0) || pixel_aspect != 1) hasher.add("intrinsics").add_each(shift, pixel_aspect);
    if (ground) hasher.add("ground").add_each(ground->height, ground->radius);
    if (glass_shows_background(scene))
        hasher.add("background").add_each(*background, exposure.value_or(0), exposure.has_value());
    if (glass_shows_background(scene) && background_angle < 180) hasher.add_value(background_angle);
    for (const PunctualLight& light : lights) add_light(hasher, light);
}

}  // namespace

std::string fingerprint(const Scene& scene) {
    Hasher hasher = first_hash(scene);
    add_later_parameters(hasher, scene);
    add_later_settings(hasher, scene);
    return hasher.hex();
}

}  // namespace ibl
