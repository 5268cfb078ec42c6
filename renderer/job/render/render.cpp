#include "job/render/render.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "job/output/outputs.hpp"
#include "job/output/saving.hpp"
#include "job/shot/building.hpp"
#include "job/team/shared_render.hpp"
#include "loader/file_kinds.hpp"
#include "loader/scene_loader.hpp"
#include "post/exposure.hpp"

namespace ibl {
namespace {

std::filesystem::path default_output(const std::filesystem::path& scene_file) {
    const FileKind kind = kind_of_file(scene_file);
    return scene_file.filename().replace_extension(kind == FileKind::model || kind == FileKind::map ? ".render.exr"
                                                                                                    : ".exr");
}

}  // namespace

RenderJob::RenderJob(Engine& engine, std::filesystem::path scene, std::vector<std::filesystem::path> files,
                     const JobOptions& given, const WarningSink& warn)
    : scene_file(std::move(scene)), outputs(std::move(files)) {
    if (outputs.empty()) outputs.push_back(default_output(scene_file));
    if (given.save.backplate) check_outputs(outputs, {*given.save.backplate});
    options = with_backplate_settled(with_look_finished(given, engine),
                                     !std::ranges::all_of(outputs, is_linear, output_format), warn);
    engine.check(options.render);
    warn_of_lost_layers(options.render, std::ranges::count(outputs, ImageFormat::exr, output_format) > 0, warn);
}

Scene RenderJob::load(const WarningSink& warn) const {
    Scene scene = load_scene(scene_file, options.overrides, warn, {}, options.allowed_folders);
    check_render_outputs(outputs, options.render.checkpoint, {scene_file, options.save.backplate.value_or("")}, scene);
    return scene;
}

RenderReport RenderJob::save(Engine& engine, const ImageWriter& writer, const Rendered& rendered,
                             const Film& film) const {
    const Stopwatch writing;
    // Measured no sooner than it is needed, so that a device that fails now costs no linear output.
    std::optional<Exposure> measured;
    const auto exposure = [&] {
        if (!measured) measured = measure_exposure(engine.device(), rendered.image);
        return *measured;
    };
    const ImageWriter::Meter meter = [&] { return exposure().auto_stops; };
    Saving saving(rendered.checkpoint_fault);
    for (const auto& output : outputs)
        saving.attempt(output, [&] { writer.save(output, rendered.image, film, meter); });
    saving.rescue(rendered.image, outputs.front());
    saving.finish();

    RenderReport report{rendered.facts, outputs, exposure(), writer.settings_for(rendered.image, film, meter).stops};
    report.seconds.write = writing.seconds();
    return report;
}

RenderReport run_render_job(Engine& engine, const std::filesystem::path& scene_file,
                            std::vector<std::filesystem::path> outputs, const JobOptions& given,
                            const Observer& observer) {
    const RenderJob job(engine, scene_file, std::move(outputs), given, observer.warn);
    const Stopwatch total;
    const Scene scene = job.load(observer.warn);
    const ImageWriter writer(engine, job.options.save, observer.warn);
    const auto deliver = [&](Engine& by, const ImageWriter& with, const Rendered& rendered, double loading) {
        require_finished(rendered, job.outputs.front(), observer.warn);
        RenderReport report = job.save(by, with, rendered, scene.film);
        report.seconds.load += loading;
        report.seconds.total = total.seconds();
        return report;
    };
    if (engine.team().size() > 1) {
        const double loading = total.seconds();
        const auto [rendered, survivor] = render_together(engine, scene, job.options.render, observer);
        return deliver(*survivor, ImageWriter(*survivor, job.options.save, Observer().warn), rendered, loading);
    }
    MapReading map = engine.start_reading_map(scene.environment, job.options.render, observer.warn);
    start_building(engine, scene, job.options.render, observer);
    Shot shot(scene, engine.take_map(std::move(map), observer.warn));
    shot.is_alone = true;
    const double loading = total.seconds();
    return deliver(engine, writer, render_shot(engine, shot, job.options.render, observer), loading);
}

}  // namespace ibl
