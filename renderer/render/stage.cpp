#include "render/stage.hpp"

#include <numbers>
#include <utility>

#include <glm/geometric.hpp>

#include "core/hash.hpp"
#include "prepare/caustic_sources.hpp"
#include "prepare/charts.hpp"
#include "prepare/pixel_filter.hpp"
#include "prepare/view.hpp"
#include "render/bulk_geometry.hpp"
#include "render/energy_tables.hpp"
#include "scene/background.hpp"

namespace ibl {

Stage::Stage(Device& device) : device_(device) { buffers_.energy = device.upload(embedded_energy_tables()); }

template <class Made, class Make>
void Stage::update(std::string_view name, Part<Made>& part, std::uint64_t inputs, const Make& make) {
    if (part.inputs == inputs) return;
    part = {};  // first, so that two are never held, and so that a failure leaves none
    make(part.made);
    part.inputs = inputs;
    remade_.push_back(name);
}

void Stage::set(const Scene& scene, DeviceMap& map, const KernelForm& form, Estimator estimator) {
    remade_.clear();
    form_ = form;
    integrator_ = scene.render.integrator;
    const Viewpoint viewpoint = viewpoint_of(scene);
    set_geometry(scene, viewpoint);
    features_ = features_of_materials(scene.materials);
    features_.merge(features_of_geometry(geometry()));
    if (serves_any_scene_) turn_on_everything(features_);
    set_textures(scene, map);
    set_materials(scene);
    set_volumes(scene);
    set_lights(scene, viewpoint);
    set_view(scene, viewpoint, map);
    set_caustics(scene, map, estimator);
    upload_settings();
}

void Stage::set_geometry(const Scene& scene, const Viewpoint& viewpoint) {
    update("trees", trees_, inputs_of_mesh_trees(scene, viewpoint.origin), [&](MeshTrees& trees) {
        buffers_.mesh_nodes = buffers_.packets = buffers_.sources = buffers_.attributes = {};
        trees = prepare_mesh_trees(scene, viewpoint.origin, point_mover(device_));
        buffers_.mesh_nodes = device_.borrow(trees.nodes);
        buffers_.packets = device_.borrow(trees.packets);
        buffers_.sources = device_.borrow(trees.sources);
        buffers_.attributes = device_.borrow(trees.attributes);
        geometry_.inputs.reset();
    });
    update("geometry", geometry_, inputs_of_geometry(scene, viewpoint), [&](Geometry& geometry) {
        geometry = prepare_geometry(scene, viewpoint, trees_.made, point_mover(device_));
        buffers_.clusters = device_.borrow(geometry.clusters);
        buffers_.spheres = device_.borrow(geometry.spheres);
        buffers_.ellipsoids = device_.borrow(geometry.ellipsoids);
        buffers_.shape_nodes = device_.borrow(geometry.nodes);
        buffers_.instances = device_.borrow(geometry.instances.list);
        lights_.inputs.reset();
    });
}

void Stage::set_textures(const Scene& scene, const DeviceMap& map) {
    std::uint64_t other_bytes = map.texels().bytes();
    for (const Memory& memory :
         {buffers_.mesh_nodes, buffers_.packets, buffers_.sources, buffers_.attributes, buffers_.clusters,
          buffers_.spheres, buffers_.ellipsoids, buffers_.shape_nodes, buffers_.instances})
        other_bytes += memory.bytes();
    TexelRoom room =
        room_for_texels(device_.info(), static_cast<std::uint64_t>(scene.film.width) * scene.film.height, other_bytes);
    room.always_paged = serves_any_scene_;
    TexelLayout layout = lay_out_texels(scene.materials, room);
    need("HAS_TEXEL_PAGES", layout.is_paged());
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
    update("materials", materials_, inputs_of_materials(scene.materials) + features_.at("MATERIAL_ROWS"),
           [&](PreparedMaterials& materials) {
               materials = prepare_materials(scene.materials, features_.at("MATERIAL_ROWS"), texels_.made);
               buffers_.materials = device_.borrow(materials.rows);
               buffers_.textures = device_.borrow(materials.textures);
           });
    const BulkVector<kernel::Chart> charts = prepare_charts(scene, geometry(), serves_any_scene_);
    buffers_.charts = device_.upload(charts);
    need("HAS_CHARTS", !charts.empty());
    BulkVector<std::uint32_t> of_shapes = for_each_shape(scene, geometry(), &Object::material);
    update("shapes' materials", shape_materials_, Hasher().add_values(of_shapes).value(), [&](auto& kept) {
        kept = std::move(of_shapes);
        buffers_.shape_materials = device_.borrow(kept);
    });
}

void Stage::set_volumes(const Scene& scene) {
    buffers_.shape_ranks = buffers_.volumes = device_.allocate(0);
    volumes_ = {};
    if (!has("HAS_NESTING") && !has("HAS_ATTENUATION") && !has("HAS_DISPERSION")) return;
    volumes_ = prepare_volumes(scene, geometry(), trees_.made);
    buffers_.shape_ranks = device_.borrow(volumes_.shape_ranks);
    buffers_.volumes = device_.borrow(volumes_.list);
}

void Stage::set_lights(const Scene& scene, const Viewpoint& viewpoint) {
    const std::vector<float> brightness = integrator_ == Integrator::path
                                              ? brightness_of_shapes(scene.materials, shape_materials_.made)
                                              : std::vector<float>();
    update("lamps", lights_, Hasher().add_values(brightness).value(), [&](PreparedAreaLights& lamps) {
        lamps = prepare_area_lights(geometry(), trees_.made, brightness);
        buffers_.lamps = device_.borrow(lamps.list);
        buffers_.area_light_probability = device_.borrow(lamps.probability);
    });
    need("HAS_AREA_LIGHTS", !lights_.made.list.empty());
    punctual_ =
        integrator_ == Integrator::path ? prepare_punctual_lights(scene, viewpoint.origin) : PreparedPunctualLights();
    buffers_.punctual_lights = device_.upload(punctual_.list);
    need("HAS_PUNCTUAL_LIGHTS", !punctual_.list.empty());
}

void Stage::set_view(const Scene& scene, const Viewpoint& viewpoint, DeviceMap& map) {
    const bool traces_paths = integrator_ == Integrator::path;
    planes_ = prepare_planes(scene, viewpoint);
    upper_half_only_ = floor_hides_lower_half(scene, std::span(planes_).last(scene.planes.size()), viewpoint.origin);
    const DeviceMap::Sampling sampling = traces_paths ? map.sampling(device_, upper_half_only_, has("HAS_MESHES"))
                                                      : DeviceMap::Sampling{device_.allocate(0)};
    if (traces_paths && has("HAS_CATCHER")) map.prepare_irradiance(device_);
    need("HAS_LENS", traces_paths && scene.camera.aperture > 0 && scene.camera.type != Projection::panorama);
    need("HAS_DOME", scene.environment.ground.has_value());
    need("HAS_BACKDROP", glass_shows_background(scene));
    settings_ = {.camera = prepare_camera(scene.camera, scene.film, viewpoint.origin),
                 .environment = map.describe(prepare_environment(scene.environment), sampling),
                 .shape_index = geometry().index,
                 .max_bounces = scene.render.max_bounces,
                 .seed = scene.render.seed,
                 .multiscatter = scene.render.multiscatter ? 1 : 0,
                 .clamp = static_cast<float>(scene.render.clamp.value_or(0)),
                 .lamps = static_cast<int>(lights_.made.list.size()),
                 .punctual_lights = static_cast<int>(punctual_.list.size())};
    const bool needs_mean = glass_shows_background(scene) && !scene.film.exposure;
    place_surroundings(scene, viewpoint.origin,
                       needs_mean ? map.bright_part(false).all_light / (4 * std::numbers::pi) : 0, settings_);
    buffers_.planes = device_.upload(planes_);
    buffers_.filter = device_.upload(inverse_filter_distribution(scene.film.filter));
    buffers_.map_tables = sampling.tables;
    buffers_.irradiance = map.irradiance();
    buffers_.map = map.texels();
}

void Stage::set_caustics(const Scene& scene, DeviceMap& map, Estimator estimator) {
    buffers_.bright_slots = buffers_.photon_targets = buffers_.photon_densities = device_.allocate(0);
    const bool may_gain = estimator == Estimator::automatic && may_have_caustics(scene, shape_materials_.made);
    const BrightPart bright = may_gain ? map.bright_part(upper_half_only_) : BrightPart();
    const CausticSources sources = may_gain ? weigh_sources(scene, bright, lights_.made, punctual_) : CausticSources();
    traces_photons_ = sources.worthwhile;
    need("HAS_CAUSTICS", traces_photons_);
    if (!sources.worthwhile) return;
    settings_.caustics = {.map_probability = sources.map_probability,
                          .bright_excess = std::max(bright.floor - settings_.environment.importance_floor, 0.0F),
                          .per_bright = sources.map_probability > 0 ? static_cast<float>(1 / bright.light) : 0,
                          .bright_radiance = bright.floor * settings_.environment.intensity,
                          .area_light_probability = sources.area_light_probability,
                          .punctual_probability = sources.punctual_probability,
                          .typical_light = sources.typical_light};
    if (sources.map_probability > 0) buffers_.bright_slots = map.bright_slots(device_, upper_half_only_);
    casters_ = find_casters(scene, geometry(), trees_.made, planes_, shape_materials_.made);
}

void Stage::set_photon_size(float pixel_size, float merge_factor) {
    settings_.caustics.pixel_size = pixel_size;
    settings_.caustics.merge_factor = merge_factor;
    upload_settings();
}

void Stage::set_photon_source(const glm::vec4& source) {
    settings_.caustics.source = source;
    upload_settings();
}

void Stage::aim_photons_near(std::span<const glm::vec3> receivers) {
    kernel::Caustics& caustics = settings_.caustics;
    const bool is_flat = settings_.camera.projection == kernel::PROJECTION_ORTHOGRAPHIC || receivers.empty();
    const float pixel =
        caustics.pixel_size * (is_flat ? 1 : glm::distance(receivers.front(), glm::vec3(settings_.camera.position)));
    targets_ = aim_photons(std::exchange(casters_, {}), shape_materials_.made.size(), receivers, pixel);
    caustics.view = targets_.view;
    caustics.image = targets_.image;
    caustics.targets = static_cast<int>(targets_.list.size());
    caustics.large_probability = targets_.large_probability;
    buffers_.photon_targets = device_.borrow(targets_.list);
    buffers_.photon_densities = device_.borrow(targets_.densities);
    upload_settings();
}

void Stage::run(const Kernel& kernel, std::size_t items, std::initializer_list<KernelArgument> more) const {
    std::vector<KernelArgument> arguments = buffers_.arguments();
    arguments.insert(arguments.end(), more);
    device_.launch(kernel, items, tracer_group_size(device_.info(), kernel), arguments);
    device_.finish();
}

}  // namespace ibl
