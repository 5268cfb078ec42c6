#include "job/recipe.hpp"

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/version.hpp"
#include "ibl/error.hpp"
#include "image/provenance.hpp"
#include "scene/fingerprint.hpp"

namespace ibl {
namespace {

std::string content_key(const std::filesystem::path& output) {
    return "output-" + Hasher().add(read_file(output)).hex();
}

}  // namespace

std::string recipe_of(const Scene& scene, const LoadedMap& map, const RenderOptions& options,
                      const DeviceInfo& device) {
    Hasher hasher;
    hasher.add(version()).add(device.name).add_value(map.form).add(fingerprint(scene)).add(map.hash);
    hasher.add_value(scene.render.seed).add_value(scene.render.samples).add_value(options.precision);
    hasher.add_value(scene.film.exposure.has_value())
        .add_value(scene.film.exposure.value_or(0))
        .add_value(scene.film.tonemap);
    const RenderRequest& request = options.request;
    hasher.add_value(request.range.value_or(SampleRange{}))
        .add_value(request.layers)
        .add_value(request.time_limit.value_or(0));
    hasher.add_value(request.noise.value_or(0)).add_value(request.denoiser != nullptr);
    for (const ObjectName& object : scene.names) hasher.add_value(object.id).add(object.name);
    return hasher.hex();
}

void remember_recipe(const std::filesystem::path& output, const std::string& recipe) {
    if (output_format(output) != ImageFormat::exr)
        BinaryCache::for_this_user().store(content_key(output) + recipe, recipe);
}

std::optional<Image> read_if_made_by(const std::filesystem::path& output, const std::string& recipe) try {
    const bool is_exr = output_format(output) == ImageFormat::exr;
    if (!is_exr && !BinaryCache::for_this_user().find(content_key(output) + recipe)) return std::nullopt;
    Image image = read_image(output, ImageContent::everything, Observer().warn);
    if (is_exr && image.attributes[recipe_attribute] != recipe) return std::nullopt;
    return image;
} catch (const InputError&) {
    return std::nullopt;
}

}  // namespace ibl
