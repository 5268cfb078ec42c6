#pragma once

#include "compare/faults/fitter.hpp"
#include "job/engine.hpp"

namespace ibl {

/// What an engine may do differently with a scene.
struct SceneFaults {
    double rotation = 0;  ///< degrees more
    bool mirrors_map = false;
    double zoom = 1;  ///< a factor on the tangent of half the field of view
    bool lacks_multiscatter = false;
    bool takes_roughness_for_alpha = false;
    bool hides_map = false;
};

double zoomed_fov(const Camera& camera, double zoom);

/// Renders small pictures of a scene with faults. All that it is given must outlive it.
class Prober {
public:
    Prober(Engine& engine, const Scene& scene, const RenderOptions& options, const Observer& observer);

    const Scene& scene() const { return scene_; }
    /// Whether turning or mirroring the map can change anything.
    bool has_uneven_map() const { return map_.on_device.image().pixel_count() > 2; }

    /// Throws Interrupted if the observer cancels.
    Image render(const SceneFaults& faults, const glm::ivec2& size, int samples, bool occlusion);

    /// What a sound engine may show lies between these: the picture with occlusion, the one without, and the dimmest.
    /// `white` is the radiance that a screen shows as white.
    Renders render_range(const SceneFaults& faults, const glm::ivec2& size, int samples, double white);

private:
    Scene with_faults(const SceneFaults& faults, const glm::ivec2& size, int samples, bool occlusion);
    Image render(const Scene& scene, bool mirrors_map);
    LoadedMap& mirrored_map();

    Engine& engine_;
    const Scene& scene_;
    RenderOptions options_;
    Observer observer_;
    LoadedMap& map_;
    std::optional<LoadedMap> mirrored_;
    std::vector<Material> unsquared_;
};

}  // namespace ibl
