#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "prepare/area_lights.hpp"
#include "prepare/materials.hpp"
#include "prepare/photon_targets.hpp"
#include "prepare/punctual_lights.hpp"
#include "prepare/solid_faces.hpp"
#include "prepare/view.hpp"
#include "prepare/volumes.hpp"
#include "render/device_map.hpp"
#include "render/device_scene.hpp"
#include "render/device_texels.hpp"
#include "shared/film.h"

namespace ibl {

/// The scene that is resident on a device. Given the next one, it prepares again only the parts whose inputs changed.
class Stage {
public:
    explicit Stage(Device& device);

    /// `map` must outlive the launches that follow. The scene need not.
    void set(const Scene& scene, DeviceMap& map, const KernelForm& form, Estimator estimator = Estimator::paths,
             std::span<const std::string> light_groups = {}, bool sorts_lobes = false);

    /// Which kernels trace the scene that was set last. At first they are the special ones.
    void use(Build build, Build if_guided) {
        scene_ = scene().built_as(build);
        guided_build_ = if_guided;
    }

    /// For a scene in which shadow rays find little behind its glass.
    void stop_at_panes();

    /// All of these are about the scene that was set last.
    const DeviceScene& scene() const { return scene_.value(); }
    DeviceMap& map() const { return *map_; }
    Build guided_build() const { return guided_build_; }
    Integrator integrator() const { return integrator_; }
    const Geometry& geometry() const { return geometry_.made; }
    const MeshTrees& trees() const { return trees_.made; }
    const TexelLayout& texels() const { return texels_.made; }
    std::span<const Caster> casters() const { return casters_; }  ///< none unless it `traces_photons`
    std::size_t shape_count() const { return shape_materials_.made.size(); }
    unsigned light_groups() const { return light_groups_; }
    unsigned light_rows() const {
        return light_groups_ + (features_.has(Feature::LOBE_LAYERS) ? kernel::LOBE_ROWS : 0);
    }
    bool traces_photons() const { return !casters_.empty(); }
    bool has_light_in_glass() const { return punctual_.is_any_in_glass; }
    bool has_open_faces() const { return solid_faces_.made.has_others; }

    /// Roughly, the irradiance that the lights which are not the map give the middle of the view.
    Color local_light(const Scene& scene) const;

    /// The parts that the last `set` had to make.
    const std::vector<std::string_view>& remade() const { return remade_; }

private:
    /// What was made, which a CPU device reads in place, and a hash of what it was made from.
    template <class Made>
    struct Part {
        std::optional<std::uint64_t> inputs;
        Made made;
    };

    template <class Made, class Make>
    void update(std::string_view name, Part<Made>& part, std::uint64_t inputs, const Make& make);

    void set_geometry(const Scene& scene, const Viewpoint& viewpoint);
    void set_textures(const Scene& scene, const DeviceMap& map);
    void set_materials(const Scene& scene);
    void set_solid_faces(const Scene& scene);
    void set_volumes(const Scene& scene);
    void set_lights(const Scene& scene);
    void set_light_groups(const Scene& scene, const DeviceMap& map, std::span<const std::string> groups);
    kernel::Settings set_view(const Scene& scene, const Viewpoint& viewpoint, DeviceMap& map);
    kernel::Caustics set_photon_sources(const Scene& scene, DeviceMap& map, const kernel::Environment& environment);

    Device& device_;
    DeviceMap* map_ = nullptr;
    Integrator integrator_ = Integrator::path;
    Features features_;
    Build guided_build_ = Build::special;
    unsigned light_groups_ = 0;
    Part<MeshTrees> trees_;
    Part<Geometry> geometry_;
    Part<SolidFaces> solid_faces_;
    Part<TexelLayout> texels_;
    DeviceTexels device_texels_;
    Part<PreparedMaterials> materials_;
    Part<BulkVector<std::uint32_t>> shape_materials_;
    Part<PreparedAreaLights> area_lights_;
    PreparedVolumes volumes_;
    LevelFloor floor_ = LevelFloor::none;
    PreparedPunctualLights punctual_;
    std::vector<kernel::Plane> planes_;
    std::vector<Caster> casters_;
    SceneBuffers buffers_;
    std::vector<std::string_view> remade_;
    std::optional<DeviceScene> scene_;
};

}  // namespace ibl
