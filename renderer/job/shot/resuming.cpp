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

Checkpoint checkpoint_for(const Shot& shot, const RenderOptions& options, bool has_photons, SampleRange samples) {
    const std::filesystem::path& file = options.checkpoint.value();
    const Checkpoint::Identity identity = checkpoint_identity(shot, options, has_photons);
    const std::optional<Checkpoint::Label> label = Checkpoint::label_of(file);
    if (!label || identity.fits(label->identity)) return {file, identity, samples};
    // A corrected reader gives a file other values, and with them the scene or the map another hash.
    throw InputError(fmt::format(
        "{0}: cannot be resumed: it belongs to another scene, map, size, seed or --noise, or to an earlier release "
        "that "
        "read this scene's {1}, whose samples must not be mixed with new ones. It is left as it is. To save its "
        "picture, "
        "run: ibl-render merge {0} --size {2}x{3} -o picture.exr",
        to_utf8(file), shot.scene.models.empty() ? "images differently" : "models differently, or its images",
        shot.scene.film.width, shot.scene.film.height));
}

}  // namespace ibl
