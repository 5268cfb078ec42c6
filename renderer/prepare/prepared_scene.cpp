#include "prepare/prepared_scene.hpp"

#include <cmath>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "prepare/pixel_filter.hpp"

namespace ibl {
namespace {

/// Floats are densest near zero, so a scene that lies far from the origin is moved there while still in doubles.
glm::dvec3 working_origin(const Camera& camera) {
    constexpr double far_in_views = 16;
    const bool far = glm::length(camera.target) > far_in_views * glm::distance(camera.position, camera.target);
    return far ? camera.target : glm::dvec3(0);
}

kernel::Camera prepare_camera(const Camera& camera, const Film& film, const glm::dvec3& origin) {
    const glm::dvec3 forward = glm::normalize(camera.target - camera.position);
    const glm::dvec3 right = glm::normalize(glm::cross(forward, camera.up));
    kernel::Camera prepared{
        .position = {camera.position - origin, 1},
        .right = {right, 0},
        .up = {glm::cross(right, forward), 0},
        .forward = {forward, 0},
        .projection = kernel::PROJECTION_PERSPECTIVE,
        .width = static_cast<unsigned>(film.width),
        .height = static_cast<unsigned>(film.height),
        .pixel_size = static_cast<float>(2 * std::tan(glm::radians(camera.fov) / 2) / film.height),
        .aperture = static_cast<float>(camera.aperture),
        .focus_distance =
            static_cast<float>(camera.focus_distance.value_or(glm::distance(camera.position, camera.target))),
    };
    if (camera.type == Projection::panorama) prepared.projection = kernel::PROJECTION_PANORAMA;
    if (camera.type == Projection::orthographic) {
        prepared.projection = kernel::PROJECTION_ORTHOGRAPHIC;
        prepared.pixel_size = static_cast<float>(camera.view_height / film.height);
    }
    return prepared;
}

/// Whether the camera is over a level plane that no light passes.
bool is_above_ground(const Scene& scene, const Geometry& geometry) {
    for (int i = 0; i < geometry.index.grounds; ++i) {
        const kernel::Ground& ground = geometry.grounds[i];
        const bool is_level = glm::abs(ground.normal) == glm::vec4(0, 1, 0, 0);
        const bool is_opaque =
            scene.materials[geometry.shape_materials[geometry.first_ground() + i]].type != MaterialType::glass;
        if (is_level && is_opaque && scene.camera.position.y - geometry.origin.y > ground.anchor.y) return true;
    }
    return false;
}

kernel::Environment prepare_environment(const Environment& environment) {
    const double turns =
        std::fmod(environment.rotation, 360) / 360 + (environment.layout == MapLayout::mitsuba ? -0.25 : 0);
    return {.u_shift = static_cast<float>(turns - std::floor(turns)),
            .intensity = static_cast<float>(environment.intensity),
            .visible = environment.visible ? 1 : 0,
            .shift_cosine = static_cast<float>(std::cos(glm::radians(360 * turns))),
            .shift_sine = static_cast<float>(std::sin(glm::radians(360 * turns)))};
}

int kind_of(const Material& material) {
    if (material.type == MaterialType::diffuse) return kernel::MATERIAL_DIFFUSE;
    if (material.type == MaterialType::mirror) return kernel::MATERIAL_MIRROR;
    if (material.type == MaterialType::shadow_catcher) return kernel::MATERIAL_CATCHER;
    if (material.type == MaterialType::pbr) return kernel::MATERIAL_PBR;
    // Either blurs by less than a hundredth of a degree, and leaves the rough formulas no digits to work with.
    const bool smooth = material.roughness < 0.01F || std::abs(material.ior - 1) < 1e-3F;
    return smooth ? kernel::MATERIAL_SMOOTH_GLASS : kernel::MATERIAL_ROUGH_GLASS;
}

kernel::Material prepare_material(const Material& material) {
    return {.red = material.color.r,
            .green = material.color.g,
            .blue = material.color.b,
            .kind = kind_of(material),
            .roughness = material.roughness,
            .ior = material.ior,
            .metallic = material.metallic,
            .clearcoat = material.clearcoat,
            .emission_red = material.emission.r,
            .emission_green = material.emission.g,
            .emission_blue = material.emission.b,
            .clearcoat_roughness = material.clearcoat_roughness,
            .transmission = material.transmission};
}

Features features_of(const std::vector<kernel::Material>& materials) {
    Features features;
    for (const kernel::Material& material : materials) {
        features.pbr |= material.kind == kernel::MATERIAL_PBR;
        features.transmission |= material.transmission > 0;
        features.catcher |= material.kind == kernel::MATERIAL_CATCHER;
        features.coat |= material.clearcoat > 0;
        features.smooth_glass |= material.kind == kernel::MATERIAL_SMOOTH_GLASS;
        features.rough_glass |= material.kind == kernel::MATERIAL_ROUGH_GLASS;
        features.emission |= material.emission_red + material.emission_green + material.emission_blue > 0;
    }
    return features;
}

void add_shape_features(const Scene& scene, const Geometry& geometry, Features& features) {
    features.ellipsoids = !geometry.ellipsoids.empty();
    features.tree = !geometry.nodes.empty();
    features.meshes = !scene.instances.empty();
    features.textures = !scene.images.empty();
    for (const Texturing& texturing : scene.texturings) features.cutouts |= texturing.alpha_mode != AlphaMode::opaque;
}

}  // namespace

PreparedScene prepare_scene(const Scene& scene, const PointMover& move_points) {
    const glm::dvec3 origin = working_origin(scene.camera);
    PreparedScene prepared{.geometry = prepare_geometry(scene, origin, move_points),
                           .textures = prepare_textures(scene),
                           .filter = inverse_filter_distribution(scene.film.filter),
                           .integrator = scene.render.integrator};
    for (const Material& material : scene.materials) prepared.materials.push_back(prepare_material(material));
    if (prepared.integrator == Integrator::path) {
        prepared.lamps = prepare_lamps(prepared.geometry, scene.materials);
        prepared.features = features_of(prepared.materials);
        prepared.features.lamps = !prepared.lamps.list.empty();
        prepared.features.lens = scene.camera.aperture > 0 && scene.camera.type != Projection::panorama;
    }
    add_shape_features(scene, prepared.geometry, prepared.features);
    prepared.above_ground = is_above_ground(scene, prepared.geometry);
    prepared.settings = {.camera = prepare_camera(scene.camera, scene.film, origin),
                         .environment = prepare_environment(scene.environment),
                         .shape_index = prepared.geometry.index,
                         .max_bounces = scene.render.max_bounces,
                         .seed = scene.render.seed,
                         .multiscatter = scene.render.multiscatter ? 1 : 0,
                         .clamp = static_cast<float>(scene.render.clamp.value_or(0)),
                         .lamps = static_cast<int>(prepared.lamps.list.size())};
    return prepared;
}

}  // namespace ibl
