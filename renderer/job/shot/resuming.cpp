#include "job/shot/resuming.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/hash.hpp"
#include "core/layer_table.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

Checkpoint::Identity checkpoint_identity(const Scene& scene, const SceneHashes& hashes, const std::string& map_hash,
                                         const RenderOptions& options, bool has_photons) {
    const auto with_scene = [&](const std::string& scene_hash) {
        Hasher identity;
        identity.add(scene_hash).add(map_hash).add_each(scene.render.seed, options.noise.value_or(0));
        if (options.region) identity.add_value(*options.region);
        if (options.layers.lights) add_names(scene, identity.add("light groups"));
        if (wants_layers_of(LayerSource::lobes, options)) identity.add("lobes");
        return (has_photons ? identity.add("photons") : identity).value();
    };
    return {with_scene(hashes.complete), with_scene(hashes.partial)};
}

std::optional<Estimator> estimator_that_fits(const Scene& scene, const SceneHashes& hashes, const std::string& map_hash,
                                             const RenderOptions& options) {
    const auto label = options.checkpoint ? Checkpoint::label_of(*options.checkpoint) : std::nullopt;
    if (!label) return std::nullopt;
    if (checkpoint_identity(scene, hashes, map_hash, options, false).fits(label->identity)) return Estimator::paths;
    if (checkpoint_identity(scene, hashes, map_hash, options, true).fits(label->identity)) return Estimator::automatic;
    return std::nullopt;
}

}  // namespace

std::optional<Estimator> estimator_of_checkpoint(const Shot& shot, const RenderOptions& options) {
    return estimator_that_fits(shot.scene, shot.hashes, shot.map.hash, options);
}

std::optional<Scene> with_earlier_defaults(const Shot& shot, const RenderOptions& options, const WarningSink& warn) {
    const bool bounces_differ = !shot.scene.render.max_bounces && shot.scene.render.integrator == Integrator::path;
    const bool light_differs = shot.scene.environment.is_implied;
    if (!bounces_differ && !light_differs) return std::nullopt;
    const bool has_old_golden = shot.golden && !shot.golden->max_bounces;
    const bool has_other_checkpoint =
        options.checkpoint && Checkpoint::label_of(*options.checkpoint) && !estimator_of_checkpoint(shot, options);
    if (!has_old_golden && !has_other_checkpoint) return std::nullopt;
    Scene earlier = shot.scene;
    std::vector<std::string> settings;
    if (bounces_differ) {
        earlier.render.max_bounces = earlier_default_bounces;
        settings.push_back(fmt::format("render.max_bounces={}", earlier_default_bounces));
    }
    if (light_differs) {
        earlier.environment.preset = Preset::uniform;
        earlier.environment.is_implied = false;
        settings.emplace_back("--environment uniform");
    }
    const std::string map_hash = light_differs ? read_map(earlier.environment, warn).hash : shot.map.hash;
    if (!has_old_golden && !estimator_that_fits(earlier, SceneHashes::of(earlier), map_hash, options))
        return std::nullopt;
    warn(fmt::format("{} was made with {}, the default before 1.2.0, so this render has that too",
                     has_old_golden ? "its golden" : to_utf8(*options.checkpoint) + ": it",
                     fmt::join(settings, " and ")));
    return earlier;
}

Checkpoint checkpoint_for(const Shot& shot, const RenderOptions& options, const Provenance& made) {
    const std::filesystem::path& file = options.checkpoint.value();
    const Checkpoint::Identity identity =
        checkpoint_identity(shot.scene, shot.hashes, shot.map.hash, options, made.has_photons);
    const std::optional<Checkpoint::Label> label = Checkpoint::label_of(file);
    const bool is_outdated = label && label->identity == identity.of_earlier_releases && !made.mended.empty();
    if (!label || (identity.fits(label->identity) && !is_outdated)) return {file, identity, made.sample_ranges.front()};
    // A corrected reader gives a file other values, and with them the scene or the map another hash.
    const std::string origin =
        is_outdated ? fmt::format("an earlier release that got {} wrong", made.mended)
                    : fmt::format(
                          "another scene, map, size, seed, --noise or light groups, or to an earlier release that read "
                          "this scene's {}",
                          shot.scene.models.empty() ? "images differently" : "models differently, or its images");
    throw InputError(fmt::format(
        "{0}: cannot be resumed: it belongs to {1}, whose samples must not be mixed with new ones. It is left as it "
        "is. To save its picture, run: ibl-render merge {0} --size {2}x{3} -o picture.exr",
        to_utf8(file), origin, shot.scene.film.width, shot.scene.film.height));
}

}  // namespace ibl
