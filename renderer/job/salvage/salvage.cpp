#include "job/salvage/salvage.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/light_layers.hpp"
#include "image/overshoot.hpp"
#include "job/output/image_writer.hpp"
#include "job/output/outputs.hpp"
#include "job/output/saving.hpp"
#include "render/checkpoint.hpp"
#include "render/variance.hpp"

namespace ibl {
namespace {

/// Finished tiles hold 4 floats of RGBA a pixel, then 3 of variance, 1 of alpha's variance and 16 of groups.
VarianceLayers layers_filling(std::size_t floats) {
    return {.color = floats > 4, .alpha = floats > 4 && floats % 4 == 0, .groups = floats > 16};
}

}  // namespace

MergeReport salvage_checkpoint(Engine& engine, const std::filesystem::path& checkpoint, int width, int height,
                               const std::vector<std::filesystem::path>& outputs, const SaveOptions& options,
                               const WarningSink& warn) {
    readable_size(checkpoint);
    const std::optional<Checkpoint::Label> label = Checkpoint::label_of(checkpoint);
    if (!label) throw InputError(fmt::format("{}: it is not a checkpoint, or it is damaged", to_utf8(checkpoint)));
    if (width < 1 || height < 1 || std::int64_t{width} * height > limits::film_pixels)
        throw InputError(fmt::format("--size {}x{}: no film has this size", width, height));
    check_outputs(outputs, {checkpoint, options.backplate.value_or("")});
    const ImageWriter writer(engine, options, warn);

    Image image{.width = width, .height = height};
    image.rgb.resize(3 * image.pixel_count(), 0);
    image.alpha.resize(image.pixel_count(), 0);
    const std::size_t of_lights = std::size_t{3} * label->light_rows;
    add_variance_layers(image,
                        layers_filling(std::max<std::size_t>(label->floats_in_finished_pixel, of_lights) - of_lights));
    add_light_layers(std::vector<std::string>(label->light_rows, "unknown"), image);
    const Checkpoint::Restored restored =
        Checkpoint(checkpoint, {label->identity}, label->samples).restore(engine.device(), image, false).value();
    image.layers.clear();
    restored.film.develop(image);
    cut_overshoot(image);
    const kernel::Band& band = restored.progress.band;
    if (const std::size_t held = std::size_t{band.first_pixel} + band.pixels; held < image.pixel_count())
        warn(fmt::format("{}: it holds only {} of these {} pixels; is --size right?", to_utf8(checkpoint), held,
                         image.pixel_count()));

    Saving saving;
    for (const auto& output : outputs) saving.attempt(output, [&] { writer.save(output, image, {}); });
    saving.finish();
    const SampleRange held{band.first_sample, band.first_sample + restored.progress.done};
    return {width, height, held.count(), to_string({held})};
}

}  // namespace ibl
