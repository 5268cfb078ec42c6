#include "job/batch/recipe.hpp"

#include <tuple>
#include <type_traits>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/layer_table.hpp"
#include "core/version.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "image/provenance.hpp"
#include "job/batch/blank.hpp"

namespace ibl {
namespace {

std::string content_key(const std::filesystem::path& output) {
    return "output-" + Hasher().add(read_file(output)).hex();
}

/// A type that none of these branches can hash soundly does not compile.
template <class T>
void add_option(Hasher& hasher, const T& option) {
    if constexpr (requires { option.fields(); }) {
        std::apply([&](const auto&... field) { (add_option(hasher, field), ...); }, option.fields());
    } else if constexpr (requires { option.has_value(); }) {
        hasher.add_value(option.has_value());
        if (option) add_option(hasher, *option);
    } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
        hasher.add_values(option.native());
    } else if constexpr (requires { option.begin(); }) {
        hasher.add_value(option.size());
        for (const auto& item : option) add_option(hasher, item);
    } else {
        static_assert(std::is_floating_point_v<T> || std::has_unique_object_representations_v<T>);
        hasher.add_value(option);
    }
}

/// Stored recipes fix the order: the flags of the first seven layers stand round the other options. A later layer
/// counts only where it is chosen.
void add_render_options(Hasher& hasher, const RenderOptions& options) {
    std::array<bool, layer_table.size()> chosen{};
    std::ranges::transform(layer_table, chosen.begin(), [&](const LayerRow& row) { return row.is_chosen(options); });
    hasher.add_values(std::span(chosen).first(5));
    add_option(hasher, options);
    hasher.add_each(chosen[5], chosen[6]);
    for (const LayerRow& row : std::span(layer_table).subspan(7)) {
        if (row.is_chosen(options)) hasher.add(row.name);
    }
}

}  // namespace

std::string recipe_of(const Shot& shot, JobOptions options, const DeviceInfo& device) {
    const Scene& scene = shot.scene;
    Hasher hasher;
    hasher.add(version()).add(device.name).add_value(shot.map.form).add(shot.hashes.complete).add(shot.map.hash);
    hasher.add_value(scene.render.seed)
        .add_value(scene.render.samples)
        .add_value(scene.film.tonemap)
        .add_value(scene.render.caustics.value_or(Estimator::automatic));
    add_option(hasher, scene.film.exposure);
    if (scene.film.background) hasher.add_value(*scene.film.background);
    hasher.add_value(scene.film.color_space);
    if (scene.film.white_balance) add_option(hasher, scene.film.white_balance->kelvin);
    add_names(scene, hasher);
    if (options.render.layers.flow && scene.timeline.next_frame) hasher.add(complete_hash(scene.timeline.next_frame()));
    for (const auto& model : scene.models) {
        for (const Model::NamedMaterial& material : model->materials) hasher.add(material.name);
    }

    // Where these files lie changes no output.
    options.render.checkpoint.reset();
    options.save.backplate.reset();
    options.save.ocio_config.reset();
    add_render_options(hasher, options.render);
    add_option(hasher, options.save);
    // An override may set a key that the scene's hash leaves out. A file counts by its content, not by its name.
    for (const Override& change : options.overrides) {
        if (!change.path.ends_with(".file")) hasher.add(change.path).add(change.value);
    }
    return hasher.hex();
}

void remember_recipe(const std::filesystem::path& output, const std::string& recipe, const std::string& blank) {
    if (output_format(output) != ImageFormat::exr)
        BinaryCache::for_this_user().store(content_key(output) + recipe, recipe + blank);
}

std::optional<Image> read_if_made_by(const std::filesystem::path& output, const std::string& recipe) try {
    const bool is_exr = output_format(output) == ImageFormat::exr;
    const auto remembered = is_exr ? std::nullopt : BinaryCache::for_this_user().find(content_key(output) + recipe);
    if (!is_exr && !remembered) return std::nullopt;
    Image image = read_image(output, ImageContent::as_stored, Observer().warn);
    if (is_exr && image.attributes[recipe_attribute] != recipe) return std::nullopt;
    if (remembered && remembered->size() > recipe.size())
        image.attributes[blank_attribute] = remembered->substr(recipe.size());
    return image;
} catch (const InputError&) {
    return std::nullopt;
}

}  // namespace ibl
