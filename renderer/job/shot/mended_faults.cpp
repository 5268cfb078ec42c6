#include "job/shot/mended_faults.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "render/sketch.hpp"
#include "scene/background.hpp"

namespace ibl {
namespace {

bool has_tilted_catcher(const Scene& scene) {
    const auto catches = [&](const Object& object) { return catches_shadows(scene.materials[object.material]); };
    const auto is_tilted = [&](const Plane& plane) {
        const glm::dvec3 normal = plane.normal * glm::inverse(glm::dmat3(scene.transforms[plane.transform]));
        return catches(plane) && std::abs(glm::normalize(normal).y) < 0.999999;
    };
    return std::ranges::any_of(scene.planes, is_tilted) || std::ranges::any_of(scene.spheres, catches);
}

}  // namespace

std::string mended_faults(const Scene& scene, const Stage& stage, const PathTracer& tracer, const Observer& observer) {
    const kernel::Settings& settings = stage.scene().settings();
    const auto any_material = [&](Feature feature) {
        return std::ranges::any_of(scene.materials, [&](const Material& one) { return needs(one, feature); });
    };
    const bool has_punctual = settings.light_counts[kernel::LIGHT_PUNCTUAL] > 0;
    const bool has_lamps = has_punctual || settings.light_counts[kernel::LIGHT_AREA] > 0;
    std::vector<std::string_view> faults;
    const bool fades_at_edge = std::ranges::any_of(
        scene.materials, [](const Material& material) { return material.number("fades_at_edge") != 0; });
    if (any_material(Feature::CATCHER) &&
        (has_lamps || fades_at_edge || catches_glass(scene) || has_tilted_catcher(scene)))
        faults.emplace_back("the shadow on its catcher");
    if (settings.camera_ranks[0] != 0) faults.emplace_back("its camera inside a volume");
    if (!scene.parted_meshes.empty()) faults.emplace_back("its glass on another surface");
    if (stage.has_light_in_glass()) faults.emplace_back("its light inside glass");
    if (has_punctual && (stage.traces_photons() ? scene.environment.ground || any_material(Feature::DISPERSION)
                                                : any_material(Feature::CLEAR_WALLS)))
        faults.emplace_back("its punctual lights behind glass");
    if (stage.has_open_faces() && shows_cutaway(tracer.scene(), tracer.kernel(), observer))
        faults.emplace_back("its cutaway");
    return fmt::format("{}", fmt::join(faults, " and "));
}

}  // namespace ibl
