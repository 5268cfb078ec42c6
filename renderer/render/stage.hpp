#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "prepare/area_lights.hpp"
#include "prepare/features.hpp"
#include "prepare/materials.hpp"
#include "prepare/photon_targets.hpp"
#include "prepare/punctual_lights.hpp"
#include "prepare/volumes.hpp"
#include "render/device_map.hpp"
#include "render/device_texels.hpp"
#include "render/kernel_form.hpp"
#include "render/launch_limits.hpp"
#include "render/scene_buffers.hpp"

namespace ibl {

/// The scene that is resident on a device. Given the next one, it prepares again only the parts whose inputs changed.
class Stage {
public:
    explicit Stage(Device& device);

    /// `map` must outlive the launches that follow. The scene need not.
    void set(const Scene& scene, DeviceMap& map, const KernelForm& form, Estimator estimator = Estimator::paths);

    /// From now on, kernels have every feature, so that no scene waits for a build.
    void serve_any_scene(bool wanted) { serves_any_scene_ = wanted; }

    bool traces_photons() const { return traces_photons_; }

    /// For a scene that `traces_photons`, in this order. kernels/shared/caustics.h has the meanings.
    void set_photon_size(float pixel_size, float merge_factor);
    void aim_photons_near(std::span<const glm::vec3> receivers);
    void set_photon_source(const glm::vec4& source);

    /// The parts that the last `set` had to make.
    const std::vector<std::string_view>& remade() const { return remade_; }

    Device& device() const { return device_; }
    const KernelForm& form() const { return form_; }
    Integrator integrator() const { return integrator_; }
    const Features& features() const { return features_; }
    bool has(const std::string& feature) const { return features_.at(feature) != 0; }
    const kernel::Settings& settings() const { return settings_; }
    const Geometry& geometry() const { return geometry_.made; }
    const TexelLayout& texels() const { return texels_.made; }
    LaunchLimits launch_limits() const {
        return ibl::launch_limits(device_.info(), geometry().steps_of_dearest_ray, settings_.max_bounces);
    }

    /// Launches a kernel whose parameters are SCENE_PARAMETERS and then `more`, and waits for it.
    void run(const Kernel& kernel, std::size_t items, std::initializer_list<KernelArgument> more) const;

    /// True the first time.
    bool note_use(const Program& program) { return used_.insert(program).second; }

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
    void set_volumes(const Scene& scene);
    void set_lights(const Scene& scene, const Viewpoint& viewpoint);
    void set_view(const Scene& scene, const Viewpoint& viewpoint, DeviceMap& map);
    void set_caustics(const Scene& scene, DeviceMap& map, Estimator estimator);
    void need(const std::string& feature, bool is_needed) {
        features_[feature] = is_needed || serves_any_scene_ ? 1 : 0;
    }
    void upload_settings() { buffers_.settings = device_.upload(std::span(&settings_, 1)); }

    Device& device_;
    KernelForm form_;
    Integrator integrator_ = Integrator::path;
    Features features_;
    kernel::Settings settings_{};
    Part<MeshTrees> trees_;
    Part<Geometry> geometry_;
    Part<TexelLayout> texels_;
    DeviceTexels device_texels_;
    Part<PreparedMaterials> materials_;
    Part<BulkVector<std::uint32_t>> shape_materials_;
    Part<PreparedAreaLights> lights_;
    bool serves_any_scene_ = false;
    bool traces_photons_ = false;
    PreparedVolumes volumes_;
    bool upper_half_only_ = false;
    PreparedPunctualLights punctual_;
    std::vector<kernel::Plane> planes_;
    std::vector<Caster> casters_;
    PhotonTargets targets_;
    SceneBuffers buffers_;
    std::vector<std::string_view> remade_;
    std::set<Program> used_;
};

}  // namespace ibl
