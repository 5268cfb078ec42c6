#include "render/stage.hpp"

#include <numbers>
#include <utility>

#include <glm/geometric.hpp>

#include "core/hash.hpp"
#include "prepare/charts.hpp"
#include "prepare/light_groups.hpp"
#include "prepare/photon_sources.hpp"
#include "prepare/pixel_filter.hpp"
#include "prepare/solid_faces.hpp"
#include "prepare/view.hpp"
#include "render/bulk_geometry.hpp"
#include "render/energy_tables.hpp"
#include "scene/background.hpp"
#include "scene/material_traits.hpp"

namespace ibl {
namespace {

/// A ball turns every ray aside, so shadow rays gain nothing by crossing it.
bool may_have_panes(const Scene& scene) {
    return std::ranges::any_of(scene.instances, [&](const MeshInstance& use) {
        const Material& material = scene.materials[use.material];
        return is_clear(material) && bounds_a_volume(material) && material.number("roughness") < 0.02F;
    });
}

}  // namespace

Stage::Stage(Device& device) : device_(device) {
    buffers_.energy = device.upload(embedded_energy_tables());
    buffers_.map_bins = buffers_.cell_of_place = buffers_.cell_lights = buffers_.guide_tables = buffers_.lesson =
        device.allocate(0);
}

template <class Made, class Make>
void Stage::update(std::string_view name, Part<Made>& part, std::uint64_t inputs, const Make& make) {
    if (part.inputs == inputs) return;
    part = {};  // first, so that two are never held, and so that a failure leaves none
    make(part.made);
    part.inputs = inputs;
    remade_.push_back(name);
}

void Stage::set(const Scene& scene, DeviceMap& map, const KernelForm& form, Estimator estimator,
                std::span<const std::string> light_groups, bool sorts_lobes) {
    remade_.clear();
    scene_.reset();  // its buffers would keep the old parts alive
    casters_.clear();
    map_ = &map;
    guided_build_ = Build::special;
    integrator_ = scene.render.integrator;
    const Viewpoint viewpoint = viewpoint_of(scene);
    set_geometry(scene, viewpoint);
    features_ = Features().add(scene.materials).add(geometry());
    features_.add(Feature::PANES, may_have_panes(scene)).add(Feature::LOBE_LAYERS, sorts_lobes);
    features_.add(Feature::NO_OCCLUSION, !scene.render.occlusion);
    set_textures(scene, map);
    set_materials(scene);
    set_solid_faces(scene);
    set_volumes(scene);
    set_lights(scene);
    set_light_groups(scene, map, light_groups);
    kernel::Settings settings = set_view(scene, viewpoint, map);
    buffers_.bright_slots = buffers_.photon_targets = buffers_.photon_densities = device_.allocate(0);
    if (estimator == Estimator::automatic) settings.caustics = set_photon_sources(scene, map, settings.environment);
    settings.features = features_.add(Feature::CAUSTICS, traces_photons()).bits();
    scene_.emplace(device_, form, features_, settings, buffers_,
                   launch_limits(device_.info(), geometry().steps_of_dearest_ray, settings.max_bounces));
}

void Stage::stop_at_panes() {
    kernel::Settings settings = scene().settings();
    settings.crosses_panes = 0;
    scene_ = scene().with(settings, scene().buffers());
}

void Stage::set_geometry(const Scene& scene, const Viewpoint& viewpoint) {
    const std::uint64_t inputs = inputs_of_mesh_trees(scene, viewpoint.origin);
    MeshTrees earlier = trees_.inputs == inputs ? MeshTrees() : std::move(trees_.made);
    update("trees", trees_, inputs, [&](MeshTrees& trees) {
        buffers_.mesh_nodes = buffers_.packets = buffers_.sources = buffers_.attributes = {};
        trees = prepare_mesh_trees(scene, viewpoint.origin, point_mover(device_), std::move(earlier));
        buffers_.mesh_nodes = device_.borrow(trees.nodes);
        buffers_.packets = device_.borrow(trees.packets);
        buffers_.sources = device_.borrow(trees.sources);
        buffers_.attributes = device_.borrow(trees.attributes);
        geometry_.inputs.reset();
        solid_faces_.inputs.reset();
    });
    update("geometry", geometry_, inputs_of_geometry(scene, viewpoint), [&](Geometry& geometry) {
        geometry = prepare_geometry(scene, viewpoint, trees_.made, point_mover(device_));
        buffers_.clusters = device_.borrow(geometry.clusters);
        buffers_.spheres = device_.borrow(geometry.spheres);
        buffers_.ellipsoids = device_.borrow(geometry.ellipsoids);
        buffers_.shape_nodes = device_.borrow(geometry.nodes);
        buffers_.instances = device_.borrow(geometry.instances.list);
        area_lights_.inputs.reset();
    });
}

void Stage::set_textures(const Scene& scene, const DeviceMap& map) {
    std::uint64_t other_bytes = map.texels().bytes();
    for (const Memory& memory :
         {buffers_.mesh_nodes, buffers_.packets, buffers_.sources, buffers_.attributes, buffers_.clusters,
          buffers_.spheres, buffers_.ellipsoids, buffers_.shape_nodes, buffers_.instances})
        other_bytes += memory.bytes();
    const TexelRoom room =
        room_for_texels(device_.info(), static_cast<std::uint64_t>(scene.film.width) * scene.film.height, other_bytes);
    TexelLayout layout = lay_out_texels(scene.materials, room);
    features_.add(Feature::TEXEL_PAGES, layout.is_paged());
    update("textures", texels_, layout.identity(), [&](TexelLayout& kept) {
        buffers_.texels = {};
        buffers_.further_texel_pages.clear();
        const std::vector<Memory> pages = device_texels_.move_to(device_, layout, room.bytes);
        buffers_.texels = pages.front();
        buffers_.further_texel_pages.assign(pages.begin() + 1, pages.end());
        kept = std::move(layout);
        materials_.inputs.reset();
    });
}

void Stage::set_materials(const Scene& scene) {
    update("materials", materials_, inputs_of_materials(scene.materials) + features_.material_rows(),
           [&](PreparedMaterials& materials) {
               materials = prepare_materials(scene.materials, features_.material_rows(), texels_.made);
               buffers_.materials = device_.borrow(materials.rows);
               buffers_.textures = device_.borrow(materials.textures);
           });
    const BulkVector<kernel::Chart> charts = prepare_charts(scene, geometry());
    buffers_.charts = device_.upload(charts);
    features_.add(Feature::CHARTS, !charts.empty());
    BulkVector<std::uint32_t> of_shapes = for_each_shape(scene, geometry(), &Object::material);
    update("shapes' materials", shape_materials_, Hasher().add_values(of_shapes).value(), [&](auto& kept) {
        kept = std::move(of_shapes);
        buffers_.shape_materials = device_.borrow(kept);
    });
}

void Stage::set_solid_faces(const Scene& scene) {
    update("solid faces", solid_faces_, inputs_of_solid_faces(scene), [&](SolidFaces& faces) {
        faces = find_solid_faces(scene, trees_.made);
        buffers_.solid_faces = device_.borrow(faces.bits);
    });
}

void Stage::set_volumes(const Scene& scene) {
    buffers_.shape_ranks = buffers_.volumes = device_.allocate(0);
    volumes_ = {};
    if (!features_.has(Feature::NESTING) && !features_.has(Feature::ATTENUATION) && !features_.has(Feature::DISPERSION))
        return;
    volumes_ = prepare_volumes(scene, geometry(), trees_.made);
    buffers_.shape_ranks = device_.borrow(volumes_.shape_ranks);
    buffers_.volumes = device_.borrow(volumes_.list);
}

void Stage::set_lights(const Scene& scene) {
    const std::span<const std::uint32_t> emitting =
        integrator_ == Integrator::path ? shape_materials_.made : std::span<const std::uint32_t>();
    update("area lights", area_lights_, inputs_of_area_lights(scene.materials, emitting),
           [&](PreparedAreaLights& lights) {
               lights = prepare_area_lights(scene, geometry(), trees_.made, emitting);
               buffers_.area_lights = device_.borrow(lights.list);
               buffers_.area_light_probability = device_.borrow(lights.probability);
           });
    features_.add(Feature::AREA_LIGHTS, !area_lights_.made.list.empty());
    buffers_.shape_objects = features_.has(Feature::CATCHER) && features_.has(Feature::AREA_LIGHTS)
                                 ? device_.upload(for_each_shape(scene, geometry(), &Object::id))
                                 : device_.allocate(0);
    punctual_ = integrator_ == Integrator::path ? prepare_punctual_lights(scene, geometry(), trees_.made)
                                                : PreparedPunctualLights();
    features_.add(Feature::PUNCTUAL_LIGHTS, !punctual_.list.empty());
}

void Stage::set_light_groups(const Scene& scene, const DeviceMap& map, std::span<const std::string> groups) {
    light_groups_ = static_cast<unsigned>(groups.size());
    features_.add(Feature::LIGHT_GROUPS, !groups.empty()).add(Feature::PANELS, !map.panels().empty());
    std::vector<kernel::Panel> panels = map.panels();
    for (std::size_t i = 0; i < panels.size(); ++i)
        panels[i].light_group = light_group_called(scene.environment.panels.at(i).name, groups);
    for (std::size_t i = 0; i < punctual_.list.size(); ++i)
        punctual_.list[i].photon.w = static_cast<float>(light_group_called(punctual_.names[i], groups));
    buffers_.panels = device_.upload(panels);
    buffers_.punctual_lights = device_.upload(punctual_.list);
    buffers_.shape_light_groups =
        groups.empty() ? device_.allocate(0) : device_.upload(light_groups_of_shapes(scene, geometry(), groups));
}

Color Stage::local_light(const Scene& scene) const {
    Color glow(0);
    for (const Material& material : scene.materials) glow += material.color("emission");
    const double of_areas = area_lights_.made.power * reach_of_area_lights(scene.camera);
    return punctual_.color + (of_areas > 0 ? glow * static_cast<float>(of_areas / luminance(glow)) : Color(0));
}

kernel::Settings Stage::set_view(const Scene& scene, const Viewpoint& viewpoint, DeviceMap& map) {
    const bool traces_paths = integrator_ == Integrator::path;
    planes_ = prepare_planes(scene, viewpoint);
    floor_ = floor_under_camera(scene, std::span(planes_).last(scene.planes.size()), viewpoint.origin);
    const DeviceMap::Sampling sampling =
        traces_paths ? map.sampling(device_, floor_ == LevelFloor::opaque, features_.has(Feature::MESHES))
                     : DeviceMap::Sampling{device_.allocate(0)};
    if (traces_paths && features_.has(Feature::CATCHER)) map.prepare_irradiance(device_);
    features_.add(Feature::LENS,
                  traces_paths && scene.camera.aperture > 0 && scene.camera.type != Projection::panorama);
    features_.add(Feature::DOME, scene.environment.ground.has_value());
    features_.add(Feature::BACKDROP, glass_shows_background(scene)).add(Feature::CAUGHT_GLASS, catches_glass(scene));
    kernel::Settings settings{.camera = prepare_camera(scene.camera, scene.film, viewpoint.origin),
                              .environment = map.describe(prepare_environment(scene.environment), sampling),
                              .shape_index = geometry().index,
                              .plain_map = map.plain(),
                              .max_bounces = scene.render.most_bounces(),
                              .seed = scene.render.seed,
                              .multiscatter = scene.render.multiscatter ? 1 : 0,
                              .clamp = static_cast<float>(scene.render.clamp.value_or(0)),
                              .has_cutaways = 1,
                              .material_rows = features_.material_rows()};
    settings.crosses_panes = 1;
    settings.light_counts[kernel::LIGHT_AREA] = static_cast<int>(area_lights_.made.list.size());
    settings.light_counts[kernel::LIGHT_PUNCTUAL] = static_cast<int>(punctual_.list.size());
    std::ranges::copy(ranks_around_camera(scene, geometry(), trees_.made, volumes_), settings.camera_ranks);
    const bool needs_mean = backdrop_gives_light(scene) && !scene.film.exposure;
    place_surroundings(scene, viewpoint.origin,
                       needs_mean ? map.bright_part(false).all_light / (4 * std::numbers::pi) : 0, settings);
    buffers_.planes = device_.upload(planes_);
    buffers_.filter = device_.upload(inverse_filter_distribution(scene.film.filter));
    buffers_.map_tables = sampling.tables;
    buffers_.irradiance = map.irradiance();
    buffers_.map = map.texels();
    buffers_.plain_map = map.plain_texels();
    return settings;
}

kernel::Caustics Stage::set_photon_sources(const Scene& scene, DeviceMap& map, const kernel::Environment& environment) {
    if (!may_have_caustics(scene, shape_materials_.made)) return {};
    const bool upper_half_only = floor_ != LevelFloor::none;
    const std::optional<kernel::Caustics> sources =
        weigh_sources(scene, environment, map.bright_part(upper_half_only), area_lights_.made, punctual_);
    if (!sources) return {};
    if (sources->probabilities[kernel::LIGHT_MAP] > 0)
        buffers_.bright_slots = map.bright_slots(device_, upper_half_only);
    casters_ = find_casters(scene, geometry(), trees_.made, planes_, shape_materials_.made);
    return *sources;
}

}  // namespace ibl
