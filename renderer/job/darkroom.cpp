#include "job/darkroom.hpp"

#include "post/exposure.hpp"

namespace ibl {

Darkroom::Darkroom(Engine& engine, const SaveOptions& options, const WarningSink& warn)
    : engine_(engine), options_(options), warn_(warn) {
    check_exposure(options.exposure.value_or(0));
    if (options.tonemap) tonemap_ = tonemap_called(*options.tonemap);
    if (options.backplate) backplate_ = read_image(*options.backplate, ImageContent::color, warn);
}

DisplaySettings Darkroom::settings_for(const Image& image, const Film& film, const Meter& meter) const {
    std::optional<double> stops = options_.exposure ? options_.exposure : film.exposure;
    if (!stops || options_.auto_exposure)
        stops = meter ? meter() : measure_exposure(engine_.device(), image).auto_stops;
    return {
        .stops = *stops, .tonemap = tonemap_.value_or(film.tonemap), .backplate = backplate_ ? &*backplate_ : nullptr};
}

DevelopedOutput Darkroom::develop(const std::filesystem::path& file, const Image& image, const Film& film,
                                  const Meter& meter) const {
    const ImageFormat format = output_format(file);
    if (is_linear(format)) return {file};
    DisplaySettings settings = settings_for(image, film, meter);
    settings.over_black = format == ImageFormat::jpeg;
    return {file, to_display(engine_.device(), image, settings)};
}

void Darkroom::write(const DevelopedOutput& output, const Image& image) const {
    if (output.for_screens) {
        write_image(output.file, *output.for_screens);
    } else {
        write_image(output.file, image, options_.precision, warn_);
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

}  // namespace ibl
