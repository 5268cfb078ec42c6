#pragma once

#include "ibl/observer.hpp"
#include "scene/scene.hpp"

namespace ibl::loader {

/// What the camera and the ground are placed by: a scene's objects, without those that are hidden or show nowhere, and
/// without stray specks. Those are looked for, and warned of, only once somebody asks. All that it is given must
/// outlive it.
class Subject {
public:
    Subject(const Scene& scene, const std::filesystem::path& file, const WarningSink& warn)
        : scene_(scene), file_(file), warn_(warn) {}

    /// The scene itself, if nothing is left out.
    const Scene& objects();

    /// For a camera that only takes its distance from them. Without a lens that changes no pixel, but would change the
    /// scene's hash, so nothing is left out then.
    const Scene& in_focus() { return scene_.camera.aperture > 0 ? objects() : scene_; }

private:
    Scene& trimmed();
    void leave_out_clear_parts();
    void leave_out_strays();

    const Scene& scene_;
    const std::filesystem::path& file_;
    const WarningSink& warn_;
    bool has_looked_ = false;
    std::optional<Scene> trimmed_;
};

}  // namespace ibl::loader
