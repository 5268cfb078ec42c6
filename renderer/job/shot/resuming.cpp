#include "job/shot/resuming.hpp"

#include <fmt/format.h>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"

namespace ibl {
namespace {

Checkpoint::Identity checkpoint_identity(const Shot& shot, const RenderOptions& options, bool has_photons) {
    const auto with_scene = [&](const std::string& scene_hash) {
        Hasher identity;
        identity.add(scene_hash).add(shot.map.hash).add_each(shot.scene.render.seed, options.noise.value_or(0));
        if (options.region) identity.add_value(*options.region);
        return (has_photons ? identity.add("photons") : identity).value();
    };
    return {with_scene(shot.hashes.complete), with_scene(shot.hashes.partial)};
}

}  // namespace

std::optional<Estimator> estimator_of_checkpoint(const Shot& shot, const RenderOptions& options) {
    const auto label = options.checkpoint ? Checkpoint::label_of(*options.checkpoint) : std::nullopt;
    if (!label) return std::nullopt;
    if (checkpoint_identity(shot, options, false).fits(label->identity)) return Estimator::paths;
    if (checkpoint_identity(shot, options, true).fits(label->identity)) return Estimator::automatic;
    return std::nullopt;
}

std::optional<Scene> with_earlier_bounces(const Shot& shot, const RenderOptions& options, const WarningSink& warn) {
    if (shot.scene.render.max_bounces || shot.scene.render.integrator != Integrator::path) return std::nullopt;
    const bool has_old_golden = shot.golden && !shot.golden->max_bounces;
    const bool has_other_checkpoint =
        options.checkpoint && Checkpoint::label_of(*options.checkpoint) && !estimator_of_checkpoint(shot, options);
    if (!has_old_golden && !has_other_checkpoint) return std::nullopt;
    Scene earlier = shot.scene;
    earlier.render.max_bounces = earlier_default_bounces;
    if (!has_old_golden && !estimator_of_checkpoint({earlier, shot.map}, options)) return std::nullopt;
    warn(fmt::format("{} was made with render.max_bounces={}, the default before 1.2.0, so this render has that too",
                     has_old_golden ? "its golden" : to_utf8(*options.checkpoint) + ": it", earlier_default_bounces));
    return earlier;
}

Checkpoint checkpoint_for(const Shot& shot, const RenderOptions& options, const Provenance& made) {
    const std::filesystem::path& file = options.checkpoint.value();
    const Checkpoint::Identity identity = checkpoint_identity(shot, options, made.has_photons);
    const std::optional<Checkpoint::Label> label = Checkpoint::label_of(file);
    const bool is_outdated = label && label->identity == identity.of_earlier_releases && !made.mended.empty();
    if (!label || (identity.fits(label->identity) && !is_outdated)) return {file, identity, made.sample_ranges.front()};
    // A corrected reader gives a file other values, and with them the scene or the map another hash.
    const std::string origin =
        is_outdated
            ? fmt::format("an earlier release that got {} wrong", made.mended)
            : fmt::format(
                  "another scene, map, size, seed or --noise, or to an earlier release that read this scene's {}",
                  shot.scene.models.empty() ? "images differently" : "models differently, or its images");
    throw InputError(fmt::format(
        "{0}: cannot be resumed: it belongs to {1}, whose samples must not be mixed with new ones. It is left as it "
        "is. To save its picture, run: ibl-render merge {0} --size {2}x{3} -o picture.exr",
        to_utf8(file), origin, shot.scene.film.width, shot.scene.film.height));
}

}  // namespace ibl
