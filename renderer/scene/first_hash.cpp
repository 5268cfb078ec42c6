#include "scene/first_hash.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/memo.hpp"

namespace ibl {
namespace {

constexpr auto first_constants = std::to_array<Parameter>(
    {"color", "emission", "metallic", "roughness", "ior", "clearcoat", "clearcoat_roughness", "transmission"});
/// One texture held the roughness and the metalness, and another the colour and the alpha.
constexpr auto first_textures = std::to_array<Parameter>(
    {"color", "emission", "roughness", "normal", "transmission", "clearcoat", "clearcoat_roughness"});
constexpr auto first_of_models =
    std::to_array<Parameter>({"normal", "alpha_mode", "alpha", "alpha_cutoff", "vertex_colors"});

void add_constants(Hasher& hasher, const Material& material) {
    hasher.add_value(material.type());
    for (const Parameter parameter : first_constants) hasher.add_values(material.floats(parameter));
}

/// Materials that differ in nothing else counted as one. Returns the number that each had.
std::vector<std::uint32_t> add_distinct_constants(Hasher& hasher, const std::vector<Material>& materials) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> by_constants(materials.size());
    for (std::uint32_t i = 0; i < materials.size(); ++i) {
        std::array<float, material_floats + 1> constants{static_cast<float>(materials[i].type())};
        for (const Parameter parameter : first_constants)
            std::ranges::copy(materials[i].floats(parameter), &constants[parameter->place + 1]);
        by_constants[i] = {Hasher().add_values(constants).value(), i};
    }
    std::ranges::sort(by_constants);
    std::vector<std::uint32_t> numbers(materials.size());  // at first, the index of the earliest one that is alike
    for (std::size_t i = 0, earliest = 0; i < by_constants.size(); ++i) {
        if (by_constants[i].first != by_constants[earliest].first) earliest = i;
        numbers[by_constants[i].second] = by_constants[earliest].second;
    }
    for (std::uint32_t i = 0, count = 0; i < numbers.size(); ++i) {
        if (numbers[i] == i) add_constants(hasher, materials[i]);
        numbers[i] = numbers[i] == i ? count++ : numbers[numbers[i]];
    }
    return numbers;
}

using ImageNumbers = std::unordered_map<const TextureImage*, std::uint32_t>;

void add_texturing(Hasher& hasher, const Material& material, const ImageNumbers& images) {
    hasher.add_each(material.number("normal"), static_cast<std::uint32_t>(material.number("alpha_mode")),
                    material.number("alpha"), material.number("alpha_cutoff"), material.number("vertex_colors") != 0);
    for (const Parameter parameter : first_textures) {
        const Texture* texture = material.texture(parameter);
        hasher.add_value(texture != nullptr);
        if (texture == nullptr) continue;
        hasher.add_each(images.at(texture->image.get()), texture->uv_set, texture->wrap_u, texture->wrap_v,
                        texture->nearest, texture->transform);
    }
}

Hasher with_models(Hasher hasher, const Scene& scene) {
    for (const auto& mesh : std::span(scene.meshes).first(scene.meshes.size() - scene.parted_meshes.size())) {
        hasher.add_values(mesh->positions).add_values(mesh->triangles).add_values(mesh->normals);
        hasher.add_values(mesh->tangents)
            .add_values(mesh->colors)
            .add_values(mesh->uv_sets[0])
            .add_values(mesh->uv_sets[1]);
    }
    ImageNumbers images;
    add_texturing(hasher, Material(), images);
    for (const auto& model : scene.models) {
        for (const auto& image : model->images) images.emplace(image.get(), images.size());
        for (const auto& [name, material] : model->materials) add_texturing(hasher, material, images);
    }
    for (const auto& model : scene.models) {
        for (const auto& image : model->images)
            image->read([&](std::span<const std::byte> texels) { hasher.add_value(image->width()).add_bytes(texels); });
    }
    return hasher;
}

/// The hash so far seeds the walk over all triangles and texels, so its result serves only pictures with the same
/// camera and settings, such as a turntable's. Any other must walk again, and read the texels wherever they lie.
Hasher with_remembered_models(const Hasher& start, const Scene& scene) {
    static Memo<std::vector<const void*>, std::pair<Hasher, Hasher>> first_walks;
    std::vector<const void*> key;
    Owners owners;
    const auto add = [&](const auto& shared) {
        key.push_back(shared.get());
        owners.emplace_back(shared);
    };
    std::ranges::for_each(scene.meshes, add);
    std::ranges::for_each(scene.models, add);
    const auto walk = first_walks.get(key, owners, [&] { return std::pair(start, with_models(start, scene)); });
    return walk->first.value() == start.value() ? walk->second : with_models(start, scene);
}

}  // namespace

Hasher first_hash(const Scene& scene) {
    Hasher hasher;
    const Camera& camera = scene.camera;
    hasher.add_each(camera.type, camera.position, camera.target, camera.up, camera.fov, camera.view_height);
    hasher.add_each(camera.aperture, camera.focus_distance.value_or(0), scene.render.clamp.value_or(0));
    hasher.add_each(scene.film.width, scene.film.height, scene.film.filter);
    hasher.add_each(scene.render.integrator, scene.render.most_bounces(), scene.render.multiscatter);
    const Environment& environment = scene.environment;
    hasher.add_each(environment.color, environment.intensity, environment.rotation, environment.layout,
                    environment.visible);

    const std::vector<std::uint32_t> numbers = add_distinct_constants(hasher, scene.materials);
    for (const Sphere& sphere : scene.spheres)
        hasher.add_each(numbers[sphere.material], sphere.transform, sphere.center, sphere.radius);
    for (const Plane& plane : scene.planes)
        hasher.add_each(numbers[plane.material], plane.transform, plane.point, plane.normal);
    for (const MeshInstance& use : scene.instances) {
        const std::uint32_t mesh = scene.parted_meshes.contains(use.mesh) ? scene.parted_meshes.at(use.mesh) : use.mesh;
        hasher.add_each(numbers[use.material], use.transform, mesh, use.own_material);
    }
    if (!scene.instances.empty()) hasher = with_remembered_models(hasher, scene);

    if (!scene.pose) return hasher.add_values(scene.transforms);
    std::vector<glm::dmat4> posed = scene.transforms;
    for (glm::dmat4& transform : posed) transform = scene.posed(transform);
    return hasher.add_values(posed);
}

bool is_in_first_hash(Parameter parameter) { return std::ranges::count(first_constants, parameter) > 0; }

bool is_in_first_hash_of_models(Parameter parameter) {
    return is_in_first_hash(parameter) || std::ranges::count(first_of_models, parameter) > 0;
}

}  // namespace ibl
