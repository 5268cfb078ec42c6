#include "job/render/saved_map.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "ibl/error.hpp"
#include "image/image_file.hpp"
#include "image/map_metadata.hpp"
#include "job/map_loading.hpp"
#include "job/output/outputs.hpp"
#include "loader/scene_loader.hpp"
#include "prepare/map.hpp"
#include "prepare/panels.hpp"
#include "prepare/view.hpp"

namespace ibl {

void save_map_of_scene(const std::filesystem::path& scene_file, const std::filesystem::path& output,
                       const JobOptions& options, const WarningSink& warn) {
    if (!is_linear(output_format(output)))
        throw InputError(fmt::format("{}: a map must be an .exr, an .hdr or a .pfm", to_utf8(output)));
    const Scene scene = load_scene(scene_file, options.overrides, warn, {}, options.allowed_folders);
    const Environment& environment = scene.environment;
    std::vector<std::filesystem::path> inputs = scene.model_files;
    inputs.insert(inputs.end(), {scene_file, environment.file, options.save.backplate.value_or("")});
    check_outputs({output}, inputs);

    MapFile file = read_map(environment, warn);
    clear_invalid_texels(file.texels, survey_map(file.texels).bad, file.name, warn);
    // Its texels are all that will be left of a panel's edges.
    const int least_width = environment.panels.empty() ? 2 : std::max(width_for_panels(environment.panels), 2048);
    const kernel::Environment placed = prepare_environment(environment);
    Image map = enlarge_map(file.texels, least_width, placed.u_shift, placed.intensity);
    paint_panels(environment.panels, 0, map);
    if (environment.file.empty() || !environment.panels.empty()) map.attributes[made_map_attribute] = "--save-map";
    write_image(output, map, options.save.precision, warn, scene.film.color_space);
}

}  // namespace ibl
