#include "job/library/material_sheet.hpp"

#include "core/files.hpp"
#include "ibl/error.hpp"
#include "job/output/image_writer.hpp"
#include "job/output/outputs.hpp"
#include "job/shot/shot.hpp"
#include "loader/scene_loader.hpp"
#include "report/sheet.hpp"
#include "scene/material_library.hpp"

namespace ibl {
namespace {

/// The panel stands behind the ball, to show what lets light through.
constexpr const char* sample_scene = R"({
  "camera": {"orbit": [0, 20], "fov": 20, "margin": 0.16},
  "film": {"width": 160, "height": 160},
  "render": {"samples": 128},
  "environment": {"preset": "studio", "panels": [{"direction": [140, 35], "size": 25, "intensity": 14}]},
  "ground": "floor",
  "objects": [{"type": "sphere"}]
})";

}  // namespace

void write_material_sheet(Engine& engine, const std::filesystem::path& file, const Observer& observer) {
    check_is_for_screens(file, "the sheet");
    check_writable(file);
    const std::vector<LibraryMaterial>& library = library_materials();
    std::vector<std::vector<std::string>> labels(library.size());
    std::ranges::transform(library, labels.begin(),
                           [](const LibraryMaterial& entry) { return std::vector{entry.name}; });
    Sheet sheet(labels);
    const ImageWriter writer(engine, {}, observer.warn);
    const RenderOptions options{.denoise = engine.has_denoiser()};
    for (std::size_t i = 0; i < library.size(); ++i) {
        observer.progress(static_cast<double>(i) / static_cast<double>(library.size()));
        const Scene scene =
            parse_scene(sample_scene, "library.json", {{"objects.0.material", library[i].name}}, observer.warn);
        Observer quiet = observer;
        quiet.progress = Observer().progress;
        const Rendered ball = render_shot(
            engine, {scene, engine.map_for(scene.environment, options, observer.warn), false}, options, quiet);
        if (ball.interrupted) throw Interrupted("the sheet was not written");
        sheet.set(i, writer.develop(file, ball.image, scene.film).for_screens.value());
    }
    write_image(file, sheet.draw(observer.warn));
}

}  // namespace ibl
