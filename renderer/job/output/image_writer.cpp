#include "job/output/image_writer.hpp"

#include <fmt/format.h>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "core/wording.hpp"
#include "ibl/error.hpp"
#include "loader/looks.hpp"
#include "post/exposure.hpp"
#include "post/white_balance.hpp"

namespace ibl {
namespace {

ColorSpace color_space_called(const std::string& name) {
    const auto place = std::ranges::find(color_space_names, lower_case(name)) - color_space_names.begin();
    if (place < std::ssize(color_space_names)) return static_cast<ColorSpace>(place);
    throw InputError(fmt::format("--color-space {}: expected {}", printable(name), alternatives(color_space_names)));
}

}  // namespace

ImageWriter::ImageWriter(Engine& engine, const SaveOptions& options, const WarningSink& warn)
    : engine_(engine), options_(options), warn_(warn) {
    check_exposure(options.exposure.value_or(0));
    if (options.tonemap) tonemap_ = tonemap_called(*options.tonemap);
    if (options.white_balance) white_balance_ = white_balance_called(*options.white_balance);
    if (options.backplate) backplate_ = read_image(*options.backplate, ImageContent::color, warn);
    if (options.bits != 8 && options.bits != 16)
        throw InputError(fmt::format("--bits {}: expected 8 or 16", options.bits));
    if (OcioView::is_asked_for(options)) view_.emplace(options);
    if (options.color_space) color_space_ = color_space_called(*options.color_space);
}

std::vector<std::filesystem::path> ImageWriter::inputs() const {
    std::vector<std::filesystem::path> files = view_ ? view_->files() : std::vector<std::filesystem::path>();
    if (options_.backplate) files.push_back(*options_.backplate);
    return files;
}

std::string ImageWriter::inputs_hash() const {
    return (backplate_ ? Hasher().add_value(backplate_->width).add_values(backplate_->rgb).hex() : "") +
           (view_ ? Hasher().add(view_->identity()).hex() : "");
}

DisplaySettings ImageWriter::settings_for(const Image& image, const Film& film, const Meter& meter) const {
    std::optional<double> stops = options_.exposure ? options_.exposure : film.exposure;
    if (!stops || options_.auto_exposure)
        stops = meter ? meter() : measure_exposure(engine_.device(), image).auto_stops;
    const std::optional<WhiteBalance>& balance = white_balance_ ? white_balance_ : film.white_balance;
    return {.stops = *stops,
            .tonemap = tonemap_.value_or(film.tonemap),
            .backplate = backplate_ ? &*backplate_ : nullptr,
            .background = film.background,
            .view = view_ ? &*view_ : nullptr,
            .working_space = color_space_.value_or(film.color_space),
            .white = balance ? std::optional(white_of(*balance, image)) : std::nullopt};
}

DevelopedOutput ImageWriter::develop(const std::filesystem::path& file, const Image& image, const Film& film,
                                     const Meter& meter) const {
    const ImageFormat format = output_format(file);
    if (is_linear(format)) return {.file = file, .color_space = color_space_.value_or(film.color_space)};
    DisplaySettings settings = settings_for(image, film, meter);
    settings.over_black = format == ImageFormat::jpeg;
    if (format == ImageFormat::png) settings.bits = options_.bits;
    return {file, to_display(engine_.device(), image, settings)};
}

void ImageWriter::write(const DevelopedOutput& output, const Image& image) const {
    if (output.for_screens) {
        write_image(output.file, *output.for_screens);
    } else {
        write_image(output.file, image, options_.precision, warn_, output.color_space);
    }
}

JobOptions with_backplate_settled(JobOptions options, bool writes_for_screens, const WarningSink& warn) {
    if (!options.save.backplate) return options;
    if (writes_for_screens) {
        options.overrides.push_back({"environment.visible", "false", "--backplate"});
    } else {
        warn("--backplate has no effect, as no output is a PNG or a JPEG");
        options.save.backplate.reset();
    }
    return options;
}

JobOptions with_look_finished(JobOptions options, Engine& engine) {
    if (!has_look(options.overrides)) return options;
    options.render.denoise |= !options.keeps_noise && !options.render.range && engine.has_denoiser();
    if (!options.render.denoise)
        options.overrides.insert(options.overrides.begin(), {"render.samples", "512", "--look"});
    return options;
}

}  // namespace ibl
